package dev.tufa.rules.rewrite.lower;

import dev.tufa.rules.rewrite.plan.Constants;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Extend;
import dev.tufa.rules.rewrite.plan.Group;
import dev.tufa.rules.rewrite.plan.Measure;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Repeat;
import dev.tufa.rules.rewrite.plan.UnionAll;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.rules.rewrite.scalar.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Expresses grouping sets as one grouping of rows that are repeated for each set, with its absent keys null. */
public final class GroupingSets {
    private final Context context;
    private final Expressions rex;
    private final List<Column> added = new ArrayList<>();
    private final List<List<RexNode>> values = new ArrayList<>();
    private final List<Column> inputKeys = new ArrayList<>();
    private final List<Column> outputKeys = new ArrayList<>();
    private final List<ImmutableBitSet> sets;
    private final List<Column> row;

    /** Each set holds positions in the row. */
    public GroupingSets(Context context, List<ImmutableBitSet> sets, List<Column> row) {
        this.context = context;
        this.rex = context.rex;
        this.sets = sets;
        this.row = row;
        sets.forEach(set -> values.add(new ArrayList<>()));
        add(context.columns.create("grouping_set", rex.bigint), rex::integer);
    }

    /** Groups by a position of the row, and returns the output column for it. */
    public Column key(int position) {
        Column key = row.get(position);
        inputKeys.add(key);
        if (ImmutableBitSet.allContain(sets, position)) {
            outputKeys.add(key);
            return key;
        }
        return add(context.columns.copy(key), set -> sets.get(set).get(position) ? key : rex.nullOf(key.getType()));
    }

    /** The output column for {@code GROUPING} of some positions. */
    public Column grouping(List<Integer> positions, RelDataType type) {
        return add(context.columns.create("grouping", type), set -> {
            long bits = 0;
            for (int position : positions) {
                bits = bits * 2 + (sets.get(set).get(position) ? 0 : 1);
            }
            return rex.as(type, rex.integer(bits));
        });
    }

    private Column add(Column column, IntFunction<RexNode> valueInSet) {
        added.add(column);
        outputKeys.add(column);
        for (int set = 0; set < sets.size(); set++) {
            values.get(set).add(valueInSet.apply(set));
        }
        return column;
    }

    public Plan aggregate(Plan input, List<Measure> measures) {
        if (sets.size() > 1
                && measures.stream().allMatch(TwoSteps::canSplit)
                && context.rules.fire(Rule.AGGREGATE_BEFORE_EXPAND)) {
            TwoSteps steps = new TwoSteps(measures, context);
            return Extend.of(group(new Group(input, inputKeys, steps.first), steps.second, true), steps.results);
        }
        return group(input, measures, false);
    }

    /** The empty set has a row even for no input. It is given one more input row, which no call sees. */
    private Plan group(Plan input, List<Measure> measures, boolean skipNulls) {
        int empty = sets.indexOf(ImmutableBitSet.of());
        if (empty < 0) {
            return new Group(new Repeat(input, added, values), outputKeys, measures);
        }
        ImmutableBitSet.Builder read = ImmutableBitSet.builder();
        measures.forEach(measure -> read.addAll(Columns.of(measure.expressions())));
        List<Column> arguments = context.columns.in(read.build());
        List<Column> copies = context.columns.copies(arguments);
        Column real = context.columns.create("real", rex.always.getType());

        List<Column> repeated = context.columns.copies(added);
        List<RexNode> realRow = Expressions.concat(repeated, arguments);
        List<RexNode> extraRow = new ArrayList<>(values.get(empty));
        arguments.forEach(argument -> extraRow.add(rex.nullOf(argument.getType())));
        realRow.add(rex.always);
        extraRow.add(rex.never);
        Plan union = new UnionAll(
                List.of(new Repeat(input, repeated, values), Constants.unit()),
                Expressions.concat(Expressions.concat(added, copies), List.of(real)),
                List.of(realRow, extraRow));

        Map<Column, Column> copied = Columns.pair(arguments, copies);
        List<Measure> moved = new ArrayList<>();
        for (Measure measure : measures) {
            Measure copy = measure.map(expression -> Columns.replace(expression, copied));
            // A filter column is null in the extra row, as are the arguments.
            moved.add(skipNulls || !copy.filter().isAlwaysTrue() ? copy : copy.withFilter(real));
        }
        return new Group(union, outputKeys, moved);
    }
}
