package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** A plan whose rows come from several inputs, each with its own expression for every output column. */
public abstract class Branching extends Plan {
    public final List<Column> row;

    /** For each input, the value of each column of the row. */
    public final List<List<RexNode>> values;

    Branching(List<Plan> inputs, List<Column> row, List<List<RexNode>> values) {
        super(inputs);
        this.row = row;
        this.values = values;
    }

    @Override
    public final List<RexNode> expressions() {
        return flatten(values);
    }

    @Override
    final ImmutableBitSet deriveColumns() {
        return Columns.of(row);
    }

    @Override
    final ImmutableBitSet deriveNotNull() {
        return notNullIn(row, values, inputs()::get);
    }
}
