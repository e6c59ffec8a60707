package dev.tufa.rules.rewrite.lower;

import dev.tufa.rules.PartialSums;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Measure;
import dev.tufa.rules.rewrite.scalar.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Aggregate calls split into a first step over fine groups, and a second that merges those into coarser ones. */
final class TwoSteps {
    final List<Measure> first = new ArrayList<>();
    final List<Measure> second = new ArrayList<>();

    /** The calls' columns that are computed from the second step's. */
    final Map<Column, RexNode> results = new LinkedHashMap<>();

    private final Context context;

    TwoSteps(List<Measure> measures, Context context) {
        this.context = context;
        measures.forEach(this::split);
    }

    static boolean canSplit(Measure measure) {
        if (measure.distinct() || !measure.order().isEmpty()) {
            return false;
        }
        return switch (measure.kind()) {
            case COUNT, SUM, SUM0, MIN, MAX, ANY_VALUE -> true;
            case AVG ->
                PartialSums.canSplitAverage(
                        measure.arguments().get(0).getType(), measure.column().getType());
            default -> false;
        };
    }

    private void split(Measure measure) {
        if (measure.kind() != SqlKind.AVG) {
            Column partial = context.columns.copy(measure.column());
            first.add(measure.into(partial));
            SqlAggFunction merge =
                    measure.picksValue() ? measure.function() : PartialSums.merging(measure.startsAtZero());
            second.add(Measure.picking(measure.column(), merge, partial, context.rex.always));
            return;
        }
        RelDataTypeFactory types = context.cluster.getTypeFactory();
        RelDataType sumType = types.getTypeSystem()
                .deriveSumType(types, measure.arguments().get(0).getType());
        Column sum = context.columns.create("$sum", sumType);
        Column count = context.columns.create("$count", context.rex.bigint);
        RexNode argument = measure.arguments().get(0);
        split(Measure.picking(sum, SqlStdOperatorTable.SUM, argument, measure.filter()));
        split(Measure.picking(count, SqlStdOperatorTable.COUNT, argument, measure.filter()));
        results.put(
                measure.column(),
                PartialSums.average(
                        context.cluster.getRexBuilder(), measure.column().getType(), sum, count));
    }
}
