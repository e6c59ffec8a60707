package dev.tufa.sql.translate;

import dev.tufa.functions.Types;
import java.util.BitSet;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** The correlation variable through which one subquery or lateral item reads a run of its frame's columns. */
final class Variable {
    private final RelOptCluster cluster;
    private final Clause clause;
    private final int start;
    private final int end;
    private final BitSet used = new BitSet();
    private @Nullable CorrelationId id;
    private @Nullable RexNode row;

    Variable(RelOptCluster cluster, Clause clause, int start, int end) {
        this.cluster = cluster;
        this.clause = clause;
        this.start = start;
        this.end = end;
    }

    Clause clause() {
        return clause;
    }

    boolean covers(int position) {
        return position >= start && position < end;
    }

    /** Null if nothing has read the variable. */
    @Nullable
    CorrelationId id() {
        return id;
    }

    ImmutableBitSet usedColumns() {
        return ImmutableBitSet.fromBitSet(used);
    }

    RexNode read(int position, List<String> frameNames, List<RelDataType> frameTypes) {
        if (row == null) {
            row = variable(Nodes.rowType(frameNames.subList(start, end), frameTypes.subList(start, end)));
        }
        used.set(position - start);
        return Types.REX.makeFieldAccess(row, position - start);
    }

    /** Later aggregates only add columns, so the grouped row as known so far gives the right position and type. */
    RexNode readGrouped(int position, Grouping grouping) {
        return Types.REX.makeFieldAccess(variable(grouping.rowType()), position);
    }

    private RexNode variable(RelDataType rowType) {
        if (id == null) {
            id = cluster.createCorrel();
        }
        return Types.REX.makeCorrel(rowType, id);
    }
}
