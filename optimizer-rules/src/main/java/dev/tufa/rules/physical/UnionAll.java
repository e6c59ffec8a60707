package dev.tufa.rules.physical;

import dev.tufa.enforcers.PhysicalRel;

/** All the rows of all its inputs, in no order. */
public final class UnionAll extends PhysicalRel {

    UnionAll(Header header) {
        super(header);
    }

    @Override
    protected UnionAll with(Header header) {
        return new UnionAll(header);
    }
}
