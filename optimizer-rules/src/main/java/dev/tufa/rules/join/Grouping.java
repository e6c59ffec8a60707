package dev.tufa.rules.join;

import dev.tufa.rules.PartialSums;
import dev.tufa.spi.Evaluator;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/** An aggregate over a region, written in the region's columns. */
record Grouping(Aggregate aggregate, List<RexNode> keys, ImmutableBitSet keyColumns, List<Measure> measures) {
    static boolean supports(Aggregate aggregate) {
        return aggregate.getGroupType() == Aggregate.Group.SIMPLE
                && aggregate.getAggCallList().stream()
                        .allMatch(call -> Measure.supports(call) || isSplitAverage(call, aggregate));
    }

    private static boolean isSplitAverage(AggregateCall call, Aggregate aggregate) {
        if (call.getAggregation().getKind() != SqlKind.AVG || call.isDistinct()) {
            return false;
        }
        RelDataType argument = aggregate
                .getInput()
                .getRowType()
                .getFieldList()
                .get(call.getArgList().get(0))
                .getType();
        return PartialSums.canSplitAverage(argument, call.getType());
    }

    /** An average becomes two measures, a sum and a count. */
    static Grouping of(Aggregate aggregate, Region region, Evaluator evaluator) {
        List<Measure> measures = new ArrayList<>();
        for (AggregateCall call : aggregate.getAggCallList()) {
            if (isSplitAverage(call, aggregate)) {
                measures.add(Measure.of(with(SqlStdOperatorTable.SUM, call, aggregate), region, evaluator));
                measures.add(Measure.of(with(SqlStdOperatorTable.COUNT, call, aggregate), region, evaluator));
            } else {
                measures.add(Measure.of(call, region, evaluator));
            }
        }
        List<RexNode> keys = aggregate.getGroupSet().asList().stream()
                .map(region.outputs()::get)
                .toList();
        return new Grouping(aggregate, keys, RelOptUtil.InputFinder.bits(keys, null), measures);
    }

    private static AggregateCall with(SqlAggFunction function, AggregateCall call, Aggregate aggregate) {
        return Expressions.aggregateCall(
                function, false, call.getArgList(), call.filterArg, true, aggregate.getInput());
    }

    /** The aggregate's own columns, from the values of the keys and then of the measures. */
    List<RexNode> results(List<RexNode> values) {
        List<RexNode> results = new ArrayList<>(values.subList(0, keys.size()));
        Iterator<RexNode> measured = values.listIterator(keys.size());
        RexBuilder builder = aggregate.getCluster().getRexBuilder();
        for (AggregateCall call : aggregate.getAggCallList()) {
            RexNode value = measured.next();
            results.add(
                    isSplitAverage(call, aggregate)
                            ? PartialSums.average(builder, call.getType(), value, measured.next())
                            : value);
        }
        return results;
    }

    /** What an aggregate over some inputs groups by: the columns read above it, and those of the calls that it leaves. */
    ImmutableBitSet keysAt(ImmutableBitSet joined, ImmutableBitSet readAbove, Region region) {
        ImmutableBitSet keysHere = readAbove;
        for (Measure measure : measures) {
            if (!measure.isWithin(joined)) {
                keysHere = keysHere.union(region.columnsOf(joined, measure.columns()));
            }
        }
        return keysHere;
    }
}
