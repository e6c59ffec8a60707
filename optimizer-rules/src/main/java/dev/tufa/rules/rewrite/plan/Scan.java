package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Column;
import java.util.List;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.util.ImmutableBitSet;

/** Some columns of a table. */
public final class Scan extends Leaf {
    public final RelOptTable table;

    /** The table's number for each column of the row. */
    public final List<Integer> ordinals;

    public Scan(RelOptTable table, List<Integer> ordinals, List<Column> row) {
        super(row);
        this.table = table;
        this.ordinals = ordinals;
    }

    @Override
    public Plan copy(List<Plan> newInputs, Mapping mapping) {
        return new Scan(table, ordinals, mapping.columns(row));
    }

    @Override
    boolean isNotNullAt(int position) {
        return !table.getRowType()
                .getFieldList()
                .get(ordinals.get(position))
                .getType()
                .isNullable();
    }

    /** Whether no two rows agree on the given columns. A key that admits nulls does not count. */
    public boolean hasKeyIn(ImmutableBitSet ids) {
        List<ImmutableBitSet> keys = table.getKeys();
        if (keys == null || keys.isEmpty()) {
            return false;
        }
        ImmutableBitSet.Builder covered = ImmutableBitSet.builder();
        for (int i = 0; i < row.size(); i++) {
            if (ids.get(row.get(i).id()) && isNotNullAt(i)) {
                covered.set(ordinals.get(i));
            }
        }
        return keys.stream().anyMatch(covered.build()::contains);
    }
}
