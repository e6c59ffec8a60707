package dev.tufa.rules.physical;

import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** A join with no equality to hash on: it tests its {@link #residual()} on every pair of rows, or on those within the bounds that inequalities between columns set. */
public final class NestedLoopJoin extends PhysicalJoin {
    NestedLoopJoin(Header header, JoinRelType type, Side buildSide, @Nullable RexNode condition) {
        super(header, type, buildSide, condition);
    }

    @Override
    protected NestedLoopJoin with(Header header) {
        return new NestedLoopJoin(header, type(), buildSide(), residual());
    }
}
