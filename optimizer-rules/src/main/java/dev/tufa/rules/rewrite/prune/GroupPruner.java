package dev.tufa.rules.rewrite.prune;

import dev.tufa.rules.rewrite.plan.Constants;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Extend;
import dev.tufa.rules.rewrite.plan.Group;
import dev.tufa.rules.rewrite.plan.Keys;
import dev.tufa.rules.rewrite.plan.Measure;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.rules.rewrite.scalar.Rule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Removes groupings, keys and calls that change nothing. */
final class GroupPruner {
    private final Pruner pruner;
    private final Context context;
    private final Expressions rex;

    GroupPruner(Pruner pruner, Context context) {
        this.pruner = pruner;
        this.context = context;
        this.rex = context.rex;
    }

    Plan prune(Group group, Demand demand) {
        List<Measure> measures = pruner.used(group.measures, Measure::column, demand);
        Plan input = group.input();
        if (group.isScalar() && measures.isEmpty()) {
            return Constants.unit();
        }
        if (measures.isEmpty()
                && demand.duplicates() == Demand.Duplicates.REMOVED
                && context.rules.fire(Rule.ELIMINATE_DISTINCT)) {
            return pruner.prune(input, demand);
        }
        if (!group.isScalar() && context.rules.allow(Rule.ELIMINATE_GROUP_BY_ON_KEY)) {
            Map<Column, RexNode> results = Keys.isUnique(input, group.keyIds()) ? overOneRow(measures, input) : null;
            if (results != null) {
                context.rules.fire(Rule.ELIMINATE_GROUP_BY_ON_KEY);
                return pruner.prune(Extend.of(input, results), demand);
            }
        }
        List<Measure> simple = new ArrayList<>();
        measures.forEach(measure -> simple.add(countingRows(withoutIdleDistinct(measure, group), input)));
        List<Column> keys = new ArrayList<>(group.keys);
        for (Column dependent : DependentKeys.of(group, context)) {
            keys.remove(dependent);
            if (demand.reads(dependent)) {
                // It has one value in each group, so it keeps its identity.
                simple.add(Measure.picking(dependent, SqlStdOperatorTable.ANY_VALUE, dependent, rex.always));
            }
        }
        Group narrow = new Group(input, keys, simple);
        boolean counts = !simple.stream().allMatch(Measure::ignoresDuplicates);

        Demand.Duplicates duplicates = counts ? Demand.Duplicates.COUNT : Demand.Duplicates.REMOVED;
        return narrow.withInput(pruner.prune(input, new Demand(Columns.of(narrow.expressions()), duplicates, false)));
    }

    /** A count of a column that is never null need not read it. */
    private Measure countingRows(Measure measure, Plan input) {
        boolean everyRow = measure.kind() == SqlKind.COUNT
                && !measure.distinct()
                && measure.arguments().size() == 1
                && measure.arguments().get(0) instanceof Column column
                && input.isNotNull(column)
                && !(column.origin() instanceof Column.Computed);
        return everyRow && context.rules.fire(Rule.ELIMINATE_NULL_TESTS)
                ? new Measure(measure.column(), measure.function(), false, List.of(), measure.filter(), List.of())
                : measure;
    }

    private Measure withoutIdleDistinct(Measure measure, Group group) {
        boolean idle = measure.distinct()
                && measure.ignoresOrder()
                && (measure.picksValue()
                        || (measure.arguments().stream().allMatch(Column.class::isInstance)
                                && Keys.isUnique(
                                        group.input(), group.keyIds().union(Columns.of(measure.arguments())))));
        return idle && context.rules.fire(Rule.ELIMINATE_DISTINCT) ? measure.withoutDistinct() : measure;
    }

    /** Each call's result for a group of one row, or null if some call has no such expression. */
    private @Nullable Map<Column, RexNode> overOneRow(List<Measure> measures, Plan input) {
        Map<Column, RexNode> results = new LinkedHashMap<>();
        for (Measure measure : measures) {
            RelDataType type = measure.column().getType();
            RexNode result;
            if (measure.kind() == SqlKind.COUNT) {
                List<RexNode> counted = new ArrayList<>(List.of(measure.filter()));
                measure.arguments().forEach(argument -> counted.add(rex.isNotNull(argument)));
                result = rex.as(type, rex.choose(rex.and(counted), rex.integer(1), rex.integer(0)));
            } else if (measure.picksValue() || measure.kind() == SqlKind.SUM) {
                result = rex.as(
                        type, rex.when(measure.filter(), measure.arguments().get(0)));
            } else {
                return null;
            }
            results.put(measure.column(), context.simplifier.value(result, input::isNotNull));
        }
        return results;
    }
}
