package dev.tufa.spi.rel;

import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;

/** The rows that the previous round of the {@link RecursiveUnion} with the same work table id produced. */
public final class WorkTableScan extends AbstractRelNode {
    private static final double ASSUMED_ROWS = 100;

    private final int workTableId;

    public WorkTableScan(RelOptCluster cluster, int workTableId, RelDataType rowType) {
        super(cluster, cluster.traitSetOf(Convention.NONE));
        this.workTableId = workTableId;
        this.rowType = rowType;
    }

    public int workTableId() {
        return workTableId;
    }

    @Override
    public double estimateRowCount(RelMetadataQuery mq) {
        return ASSUMED_ROWS;
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return writer.item("workTable", workTableId);
    }
}
