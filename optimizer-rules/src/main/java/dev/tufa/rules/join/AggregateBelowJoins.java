package dev.tufa.rules.join;

import dev.tufa.metadata.Estimator;
import dev.tufa.rules.join.AggregatePlacement.Choice;
import dev.tufa.rules.join.WeightedCalls.Call;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.ImmutableIntList;
import org.jspecify.annotations.Nullable;

/**
 * Eager aggregation: groups the inputs of joins, at any number of levels, so that an aggregate over a huge join never
 * builds it.
 *
 * <p>It is valid because rows that agree on every column read above are treated alike by every join and filter there.
 * One row can stand for them all if it carries their count and each call's partial result; sums and counts from the
 * other side of a join are then multiplied by that count. It ends because it visits each step of one join order once.
 */
final class AggregateBelowJoins {
    static final String NAME = "AggregateBelowJoins";

    private final Region region;
    private final Grouping grouping;
    private final JoinBuilder joins;
    private final Estimator estimator;
    private int nextColumn;

    AggregateBelowJoins(Region region, Grouping grouping, JoinBuilder joins, Estimator estimator) {
        this.region = region;
        this.grouping = grouping;
        this.joins = joins;
        this.estimator = estimator;
        nextColumn = region.columnCount();
    }

    /** A node that replaces the aggregate and its region. */
    RelNode build(Choice root) {
        Partial rows = joined(root);
        WeightedCalls weighted = new WeightedCalls(rows);
        List<Call> calls = new ArrayList<>();
        for (Measure measure : grouping.measures()) {
            calls.add(weighted.restate(measure, calls.size()));
        }
        List<RexNode> ungrouped = withoutGrouping(rows.built(), weighted, calls);
        if (ungrouped != null) {
            return rows.built()
                    .convert(grouping.results(ungrouped), grouping.aggregate().getRowType());
        }
        List<Integer> columns = newColumns(grouping.keys().size() + calls.size());
        Built grouped = rows.built().aggregate(grouping.keys(), calls, columns);
        return grouped.convert(
                grouping.results(columns.stream().map(grouped::reference).toList()),
                grouping.aggregate().getRowType());
    }

    /** The aggregate's columns as expressions, if each of its groups is by now known to be one row. */
    private @Nullable List<RexNode> withoutGrouping(Built rows, WeightedCalls weighted, List<Call> calls) {
        ImmutableBitSet.Builder keys = ImmutableBitSet.builder();
        for (RexNode key : grouping.keys()) {
            if (key instanceof RexInputRef ref) {
                keys.set(rows.columns().indexOf(ref.getIndex()));
            }
        }
        if (keys.isEmpty() || !estimator.isUnique(rows.node(), keys.build())) {
            return null;
        }
        List<RexNode> columns = new ArrayList<>(grouping.keys());
        for (Call call : calls) {
            RexNode value = weighted.overOneRow(call);
            if (value == null) {
                return null;
            }
            columns.add(value);
        }
        return columns;
    }

    private Partial joined(Choice choice) {
        if (!(choice.step() instanceof Step.Join join)) {
            return Partial.plain(joins.build(choice.step()));
        }
        Partial left = input(choice.inputs().get(0));
        Partial right = input(choice.inputs().get(1));
        Built joined = joins.join(join, left.built(), right.built());
        if (choice.inputs().stream().noneMatch(Choice::aggregates)) {
            joins.describe(joined, join);
        }
        return left.joined(right, joined);
    }

    private Partial input(Choice choice) {
        Partial rows = joined(choice);
        ImmutableBitSet keys = choice.keys();
        return keys == null ? narrow(rows, choice.step()) : aggregate(rows, choice.step(), keys);
    }

    private Partial narrow(Partial rows, Step step) {
        BitSet read = step.columns().toBitSet();
        for (int i = 0; i < grouping.measures().size(); i++) {
            if (!rows.states().containsKey(i)) {
                grouping.measures().get(i).columns().forEachInt(read::set);
            }
        }
        Built built = rows.built().keep(column -> column >= region.columnCount() || read.get(column));
        return new Partial(built, rows.weights(), rows.states());
    }

    private Partial aggregate(Partial rows, Step step, ImmutableBitSet keys) {
        WeightedCalls weighted = new WeightedCalls(rows);
        List<Call> calls = new ArrayList<>();
        List<Integer> columns = new ArrayList<>(keys.asList());
        Map<Integer, Partial.State> states = new HashMap<>();
        boolean needsWeight = keys.isEmpty();
        for (int i = 0; i < grouping.measures().size(); i++) {
            Measure measure = grouping.measures().get(i);
            if (measure.isWithin(step.tree().relations())) {
                calls.add(weighted.restate(measure, i));
                states.put(i, new Partial.State(nextColumn, List.of()));
                columns.add(nextColumn++);
            } else {
                needsWeight |= measure.countsDuplicates();
            }
        }
        List<Integer> weights = newColumns(needsWeight ? 1 : 0);
        if (needsWeight) {
            calls.add(weighted.countRows());
            columns.addAll(weights);
        }
        Built built = rows.built();
        Built grouped =
                built.aggregate(keys.asList().stream().map(built::reference).toList(), calls, columns);
        return new Partial(keys.isEmpty() ? unlessEmpty(grouped, weights.get(0)) : grouped, weights, states);
    }

    /** An aggregate with no keys makes a row even of no rows, which must not reach the join. */
    private Built unlessEmpty(Built grouped, int count) {
        RexBuilder builder = region.rexBuilder();
        RexNode zero = builder.makeZeroLiteral(builder.getTypeFactory().createSqlType(SqlTypeName.BIGINT));
        return grouped.filter(
                List.of(builder.makeCall(SqlStdOperatorTable.GREATER_THAN, grouped.reference(count), zero)));
    }

    private List<Integer> newColumns(int count) {
        nextColumn += count;
        return ImmutableIntList.range(nextColumn - count, nextColumn);
    }
}
