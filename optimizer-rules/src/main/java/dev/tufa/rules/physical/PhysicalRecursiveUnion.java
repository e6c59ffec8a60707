package dev.tufa.rules.physical;

import dev.tufa.enforcers.PhysicalRel;
import dev.tufa.spi.rel.RecursiveUnion;

/** Runs a {@link RecursiveUnion}. Input 0 is the seed, and input 1 the step, which has no Exchange. */
public final class PhysicalRecursiveUnion extends PhysicalRel {

    private final boolean all;
    private final int workTableId;

    PhysicalRecursiveUnion(Header header, boolean all, int workTableId) {
        super(header);
        this.all = all;
        this.workTableId = workTableId;
    }

    public boolean all() {
        return all;
    }

    public int workTableId() {
        return workTableId;
    }

    @Override
    protected PhysicalRecursiveUnion with(Header header) {
        return new PhysicalRecursiveUnion(header, all, workTableId);
    }
}
