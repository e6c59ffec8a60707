package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** A plan with no inputs, whose columns are in a list. */
public abstract class Leaf extends Plan {
    public final List<Column> row;

    Leaf(List<Column> row) {
        super(List.of());
        this.row = row;
    }

    @Override
    public final List<RexNode> expressions() {
        return List.of();
    }

    @Override
    final ImmutableBitSet deriveColumns() {
        return Columns.of(row);
    }

    /** Whether the column at a position of {@link #row} holds no null. */
    abstract boolean isNotNullAt(int position);

    @Override
    final ImmutableBitSet deriveNotNull() {
        ImmutableBitSet.Builder notNull = ImmutableBitSet.builder();
        for (int i = 0; i < row.size(); i++) {
            if (isNotNullAt(i)) {
                notNull.set(row.get(i).id());
            }
        }
        return notNull.build();
    }
}
