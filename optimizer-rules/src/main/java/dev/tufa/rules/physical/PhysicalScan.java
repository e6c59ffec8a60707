package dev.tufa.rules.physical;

import dev.tufa.enforcers.PhysicalRel;
import java.util.List;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Reads chosen columns of the rows of a table that pass a filter. A single scan reads the whole table. */
public final class PhysicalScan extends PhysicalRel {

    private final RelOptTable table;
    private final List<Integer> columns;
    private final @Nullable RexNode filter;

    PhysicalScan(Header header, RelOptTable table, List<Integer> columns, @Nullable RexNode filter) {
        super(header);
        this.table = table;
        this.columns = columns;
        this.filter = filter;
    }

    public RelOptTable table() {
        return table;
    }

    /** The table's column behind each output column. */
    public List<Integer> columns() {
        return columns;
    }

    /** A condition over the output columns, or null to keep every row. */
    public @Nullable RexNode filter() {
        return filter;
    }

    @Override
    protected PhysicalScan with(Header header) {
        return new PhysicalScan(header, table, columns, filter);
    }
}
