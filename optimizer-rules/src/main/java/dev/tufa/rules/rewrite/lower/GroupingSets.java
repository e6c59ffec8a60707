package dev.tufa.rules.rewrite.lower;

import com.google.common.collect.Lists;
import dev.tufa.rules.rewrite.plan.Constants;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Extend;
import dev.tufa.rules.rewrite.plan.Group;
import dev.tufa.rules.rewrite.plan.Measure;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Renaming;
import dev.tufa.rules.rewrite.plan.Repeat;
import dev.tufa.rules.rewrite.plan.SharedPlan;
import dev.tufa.rules.rewrite.plan.SharedScan;
import dev.tufa.rules.rewrite.plan.UnionAll;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.rules.rewrite.scalar.Rule;
import dev.tufa.spi.rel.CommonTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Lowers grouping sets. In general each row is repeated for each set, with the keys that the set lacks made null, and
 * the copies are grouped once.
 */
public final class GroupingSets {
    /** From this many levels on, a rollup saves more by not repeating rows than it spends on storing each level. */
    private static final int CASCADE_LEVELS = 6;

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
            Plan finest = new Group(input, inputKeys, steps.first);
            boolean cascades = isLongRollup() && SharedPlan.canHold(input) && context.rules.fire(Rule.CASCADE_ROLLUP);
            return Extend.of(cascades ? cascade(finest, steps) : group(finest, steps.second, true), steps.results);
        }
        return group(input, measures, false);
    }

    private boolean isLongRollup() {
        return sets.size() >= CASCADE_LEVELS
                && IntStream.range(1, sets.size()).allMatch(i -> sets.get(i - 1).contains(sets.get(i)));
    }

    /** Computes each level from the one before, and stores it for both the next level and the result. */
    private Plan cascade(Plan finest, TwoSteps steps) {
        List<Column> passed =
                outputKeys.stream().filter(key -> !added.contains(key)).toList();
        List<Column> partials = Lists.transform(steps.first, Measure::column);
        List<Plan> branches = new ArrayList<>();
        List<List<RexNode>> rows = new ArrayList<>();
        Plan level = finest;
        // The column of the current level that stands for each key and partial result.
        Map<Column, Column> current = new HashMap<>();
        Expressions.concat(inputKeys, partials).forEach(column -> current.put(column, column));
        for (int set = 0; set < sets.size(); set++) {
            Plan branch = level;
            Map<Column, Column> inBranch = new HashMap<>(current);
            if (set + 1 < sets.size()) {
                Renaming stored = new Renaming(level, context.columns, Map.of());
                SharedPlan shared = context.share("rollup", level.map(stored), CommonTable.Materialization.ALWAYS);
                current.replaceAll((original, column) -> stored.column(column));
                inBranch.putAll(current);
                branch = read(shared, inBranch);
                level = coarsen(read(shared, current), sets.get(set + 1), steps, current);
            }
            branches.add(branch);
            rows.add(Columns.replace(
                    Expressions.concat(values.get(set), Expressions.<RexNode>concat(passed, partials)), inBranch));
        }
        List<Column> results = Expressions.concat(passed, Lists.transform(steps.second, Measure::column));
        return new UnionAll(branches, Expressions.concat(added, results), rows);
    }

    /** Reads a level, and changes the map to give the reader's columns. */
    private Plan read(SharedPlan level, Map<Column, Column> columns) {
        List<Column> sources = context.columns.in(level.body().columns());
        Map<Column, Column> copies = Columns.pair(sources, context.columns.copies(sources));
        columns.replaceAll((original, source) -> copies.getOrDefault(source, source));
        return new SharedScan(level, sources, List.copyOf(copies.values()));
    }

    private Plan coarsen(Plan finer, ImmutableBitSet set, TwoSteps steps, Map<Column, Column> columns) {
        List<Column> keys =
                set.asList().stream().map(row::get).map(columns::get).toList();
        List<Measure> measures = new ArrayList<>();
        for (Measure merge : steps.second) {
            Column merged = context.columns.copy(merge.column());
            measures.add(
                    merge.map(argument -> Columns.replace(argument, columns)).into(merged));
            columns.put((Column) merge.arguments().get(0), merged);
        }
        return new Group(finer, keys, measures);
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
