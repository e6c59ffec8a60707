package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Each input row once per list of values, with those values as more columns. */
public final class Repeat extends Plan {
    public final List<Column> added;
    public final List<List<RexNode>> values;

    public Repeat(Plan input, List<Column> added, List<List<RexNode>> values) {
        super(List.of(input));
        this.added = added;
        this.values = values;
    }

    @Override
    public List<RexNode> expressions() {
        return flatten(values);
    }

    @Override
    public Plan copy(List<Plan> newInputs, Mapping mapping) {
        return new Repeat(newInputs.get(0), mapping.columns(added), mapping.rows(values));
    }

    @Override
    ImmutableBitSet deriveColumns() {
        return input().columns().union(Columns.of(added));
    }

    @Override
    ImmutableBitSet deriveNotNull() {
        return input().notNull().union(notNullIn(added, values, row -> input()));
    }
}
