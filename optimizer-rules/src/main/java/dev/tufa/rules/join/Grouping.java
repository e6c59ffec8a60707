package dev.tufa.rules.join;

import dev.tufa.spi.Evaluator;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** An aggregate over a region, written in the region's columns. */
record Grouping(Aggregate aggregate, List<RexNode> keys, List<Measure> measures) {
    static boolean supports(Aggregate aggregate) {
        return aggregate.getGroupType() == Aggregate.Group.SIMPLE
                && aggregate.getAggCallList().stream().allMatch(Measure::supports);
    }

    static Grouping of(Aggregate aggregate, Region region, Evaluator evaluator) {
        return new Grouping(
                aggregate,
                aggregate.getGroupSet().asList().stream()
                        .map(region.outputs()::get)
                        .toList(),
                aggregate.getAggCallList().stream()
                        .map(call -> Measure.of(call, region, evaluator))
                        .toList());
    }

    ImmutableBitSet keyColumns() {
        return RelOptUtil.InputFinder.bits(keys, null);
    }

    /** What an aggregate over a step groups by: all that is read above it, but for the calls that it computes. */
    ImmutableBitSet keysAt(Step step, Region region) {
        ImmutableBitSet joined = step.tree().relations();
        ImmutableBitSet keysHere = step.columns();
        for (Measure measure : measures) {
            if (!measure.isWithin(joined)) {
                keysHere = keysHere.union(region.columnsOf(joined, measure.columns()));
            }
        }
        return keysHere;
    }
}
