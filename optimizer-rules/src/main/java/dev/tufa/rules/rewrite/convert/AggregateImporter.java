package dev.tufa.rules.rewrite.convert;

import dev.tufa.rules.rewrite.lower.GroupingSets;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Extend;
import dev.tufa.rules.rewrite.plan.Group;
import dev.tufa.rules.rewrite.plan.Measure;
import dev.tufa.rules.rewrite.plan.Order;
import dev.tufa.rules.rewrite.plan.Ordering;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Relation;
import dev.tufa.rules.rewrite.scalar.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;

/** Translates aggregations. */
final class AggregateImporter {
    private final Context context;

    AggregateImporter(Context context) {
        this.context = context;
    }

    Relation aggregate(Aggregate aggregate, Relation input) {
        GroupingSets sets = aggregate.getGroupSets().equals(List.of(aggregate.getGroupSet()))
                ? null
                : new GroupingSets(context, aggregate.getGroupSets(), input.row());
        List<Column> row = new ArrayList<>();
        for (int position : aggregate.getGroupSet()) {
            row.add(sets == null ? input.row().get(position) : sets.key(position));
        }
        List<Column> keys = List.copyOf(row);
        List<Measure> measures = new ArrayList<>();
        Map<Column, RexNode> constants = new LinkedHashMap<>();
        for (AggregateCall call : aggregate.getAggCallList()) {
            if (call.getAggregation().getKind() != SqlKind.GROUPING) {
                Measure measure = inInputOrder(measure(call, input.row()), input.plan());
                measures.add(measure);
                row.add(measure.column());
            } else if (sets == null) {
                row.add(context.define("grouping", context.rex.as(call.type, context.rex.integer(0)), constants));
            } else {
                row.add(sets.grouping(call.getArgList(), call.type));
            }
        }
        Plan plan = sets == null ? new Group(input.plan(), keys, measures) : sets.aggregate(input.plan(), measures);
        return new Relation(Extend.of(plan, constants), row);
    }

    /** A call such as {@code string_agg} over a sorted subquery is expected to see the rows in that order. */
    private static Measure inInputOrder(Measure call, Plan input) {
        if (call.ignoresOrder() || call.ignoresDuplicates() || !call.order().isEmpty()) {
            return call;
        }
        return new Measure(call.column(), call.function(), false, call.arguments(), call.filter(), Order.of(input));
    }

    private Measure measure(AggregateCall call, List<Column> row) {
        SqlAggFunction function = call.getAggregation();
        if (!call.rexList.isEmpty() || call.distinctKeys != null) {
            throw Importer.unsupported("the aggregate call " + call);
        }
        List<RexNode> arguments =
                call.getArgList().stream().<RexNode>map(row::get).toList();
        Column.Origin origin = switch (function.getKind()) {
            case COUNT -> new Column.Counted();
            case MIN, MAX, ANY_VALUE -> new Column.Computed(arguments.get(0));
            default -> null;
        };
        String label = call.name == null ? "$measure" : call.name;
        return new Measure(
                context.columns.create(label, call.type, origin),
                function,
                call.isDistinct(),
                arguments,
                call.filterArg < 0 ? context.rex.always : row.get(call.filterArg),
                Ordering.of(call.collation, row));
    }
}
