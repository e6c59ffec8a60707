package dev.tufa.spi.rel;

import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;

/**
 * The rows of a seed, then those of a step, repeated until it yields none. The step reads the previous round's rows
 * through the {@link WorkTableScan} with this node's work table id. Without {@code all}, rows seen before are dropped.
 */
public final class RecursiveUnion extends BiRel {
    private static final int ASSUMED_ROUNDS = 10;

    private final boolean all;
    private final int workTableId;

    /** The row type is the work table's: its columns are nullable wherever the seed's or the step's may be. */
    public RecursiveUnion(RelNode seed, RelNode step, boolean all, int workTableId, RelDataType rowType) {
        super(seed.getCluster(), seed.getCluster().traitSetOf(Convention.NONE), seed, step);
        this.all = all;
        this.workTableId = workTableId;
        this.rowType = rowType;
    }

    public RelNode seed() {
        return left;
    }

    public RelNode step() {
        return right;
    }

    public boolean all() {
        return all;
    }

    public int workTableId() {
        return workTableId;
    }

    @Override
    public RecursiveUnion copy(RelTraitSet traits, List<RelNode> inputs) {
        return new RecursiveUnion(inputs.get(0), inputs.get(1), all, workTableId, getRowType());
    }

    @Override
    public double estimateRowCount(RelMetadataQuery mq) {
        return mq.getRowCount(left) + ASSUMED_ROUNDS * mq.getRowCount(right);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("all", all).item("workTable", workTableId);
    }
}
