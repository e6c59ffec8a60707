package dev.tufa.sql.translate;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * A trial translation of an aggregate's arguments, which finds the innermost query whose columns they read. Meanwhile
 * those columns and all aggregates are stand-ins, so the trial leaves no trace on the queries around it.
 */
final class Probe {
    private final int depth;
    private @Nullable Frame innermost;

    Probe(Frame frame) {
        this.depth = frame.depth();
    }

    static RexNode standIn(RelDataType type) {
        return new RexDynamicParam(type, 0);
    }

    /** Notes a read of a frame's column, unless that frame is a subquery's within the arguments. */
    boolean notes(Frame frame) {
        if (frame.depth() > depth) {
            return false;
        }
        if (innermost == null || frame.depth() > innermost.depth()) {
            innermost = frame;
        }
        return true;
    }

    @Nullable
    Frame innermost() {
        return innermost;
    }
}
