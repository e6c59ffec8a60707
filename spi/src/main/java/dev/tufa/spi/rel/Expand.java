package dev.tufa.spi.rel;

import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/** Yields each input row once per list of expressions. Grouping sets and distinct aggregates are built on it. */
public final class Expand extends SingleRel {
    private final List<List<RexNode>> projections;

    public Expand(RelNode input, List<? extends List<RexNode>> projections, RelDataType rowType) {
        super(input.getCluster(), input.getCluster().traitSetOf(Convention.NONE), input);
        this.projections = projections.stream().<List<RexNode>>map(List::copyOf).toList();
        this.rowType = rowType;
    }

    public List<List<RexNode>> projections() {
        return projections;
    }

    @Override
    public Expand copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Expand(sole(inputs), projections, getRowType());
    }

    @Override
    public RelNode accept(RexShuttle shuttle) {
        List<List<RexNode>> changed =
                projections.stream().map(shuttle::visitList).toList();
        return changed.equals(projections) ? this : new Expand(input, changed, getRowType());
    }

    @Override
    public double estimateRowCount(RelMetadataQuery mq) {
        return mq.getRowCount(input) * projections.size();
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("projections", projections);
    }
}
