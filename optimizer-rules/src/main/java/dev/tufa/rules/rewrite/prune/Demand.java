package dev.tufa.rules.rewrite.prune;

import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Hazards;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * What a plan's consumer can tell of its rows.
 *
 * @param columns the ids of the columns that it reads, which may include others than the plan's
 * @param ordered whether the order of the rows can show in the result
 */
record Demand(ImmutableBitSet columns, Duplicates duplicates, boolean ordered) {
    enum Duplicates {
        COUNT,
        /** They change no result, but make more work. */
        IGNORED,
        /** They are dropped before any work is spent on them. */
        REMOVED
    }

    /** For a consumer that reads some columns of every row, in any order. */
    static Demand of(ImmutableBitSet columns) {
        return new Demand(columns, Duplicates.COUNT, false);
    }

    boolean reads(Column column) {
        return columns.get(column.id());
    }

    /** The demand on the input of an operator that evaluates expressions row by row. */
    Demand plus(List<RexNode> expressions) {
        boolean counts = expressions.stream().anyMatch(Hazards::isVolatile);
        return new Demand(columns.union(Columns.of(expressions)), counts ? Duplicates.COUNT : duplicates, ordered);
    }

    Demand throughJoin(List<RexNode> expressions) {
        Demand input = plus(expressions);
        return new Demand(
                input.columns, input.duplicates == Duplicates.COUNT ? Duplicates.COUNT : Duplicates.IGNORED, false);
    }
}
