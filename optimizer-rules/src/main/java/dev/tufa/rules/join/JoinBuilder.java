package dev.tufa.rules.join;

import java.util.List;
import org.apache.calcite.rel.RelNode;

/** Turns steps into nodes, each of which passes on only the columns that are read above it. */
final class JoinBuilder {
    private final Region region;
    private final RegionSizes sizes;

    JoinBuilder(Region region, RegionSizes sizes) {
        this.region = region;
        this.sizes = sizes;
    }

    /** A node with the columns of the region as written. */
    RelNode buildRegion(Step step) {
        return build(step).project(region.outputs(), region.rowType());
    }

    /** The step's rows, maybe with more columns than are read above it. */
    Built build(Step step) {
        if (!(step instanceof Step.Join join)) {
            return Built.of(region.inputs().get(step.tree().relation())).filter(step.filters());
        }
        Built joined = join(join, buildNarrow(join.left()), buildNarrow(join.right()));
        describe(joined, join);
        return joined;
    }

    void describe(Built built, Step step) {
        sizes.describe(built.node(), step.tree().relations());
    }

    private Built buildNarrow(Step step) {
        return build(step).keep(step.columns()::get);
    }

    Built join(Step.Join join, Built left, Built right) {
        List<Integer> added = region.addedBy(join.type(), join.tree().dependent(), right.columns());
        return left.join(join.type(), right, join.condition(), added).filter(join.filters());
    }
}
