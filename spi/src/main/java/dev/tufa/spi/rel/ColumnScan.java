package dev.tufa.spi.rel;

import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.util.ImmutableIntList;

/** A scan of chosen columns of a table: output column {@code i} is the table's column {@code columns().get(i)}. */
public final class ColumnScan extends TableScan {
    private final ImmutableIntList columns;

    public ColumnScan(RelOptCluster cluster, RelOptTable table, List<Integer> columns) {
        super(cluster, cluster.traitSetOf(Convention.NONE), List.of(), table);
        this.columns = ImmutableIntList.copyOf(columns);
    }

    public ImmutableIntList columns() {
        return columns;
    }

    @Override
    public RelDataType deriveRowType() {
        List<RelDataTypeField> fields = table.getRowType().getFieldList();
        return getCluster()
                .getTypeFactory()
                .createStructType(columns.stream().map(fields::get).toList());
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("columns", columns);
    }
}
