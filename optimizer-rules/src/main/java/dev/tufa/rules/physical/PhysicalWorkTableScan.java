package dev.tufa.rules.physical;

import dev.tufa.enforcers.PhysicalRel;

/** The rows of the previous round of the {@link PhysicalRecursiveUnion} with the same work table id. */
public final class PhysicalWorkTableScan extends PhysicalRel {

    private final int workTableId;

    PhysicalWorkTableScan(Header header, int workTableId) {
        super(header);
        this.workTableId = workTableId;
    }

    public int workTableId() {
        return workTableId;
    }

    @Override
    protected PhysicalWorkTableScan with(Header header) {
        return new PhysicalWorkTableScan(header, workTableId);
    }
}
