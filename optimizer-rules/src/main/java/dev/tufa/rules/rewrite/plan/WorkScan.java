package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.spi.rel.WorkTableScan;
import java.util.List;

/** The rows of a {@link Recursion}'s previous round. */
public final class WorkScan extends Leaf {
    public final WorkTableScan source;

    public WorkScan(WorkTableScan source, List<Column> row) {
        super(row);
        this.source = source;
    }

    @Override
    public Plan copy(List<Plan> newInputs, Mapping mapping) {
        return new WorkScan(source, mapping.columns(row));
    }

    @Override
    boolean isNotNullAt(int position) {
        return !source.getRowType().getFieldList().get(position).getType().isNullable();
    }
}
