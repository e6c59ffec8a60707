package dev.tufa.execution.aggregate;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.tufa.execution.codegen.Boxes;
import dev.tufa.execution.codegen.Step;
import dev.tufa.functions.aggregate.Accumulator;
import dev.tufa.functions.aggregate.Accumulators;
import dev.tufa.functions.aggregate.OrderedSets;
import dev.tufa.functions.aggregate.Ranked;
import dev.tufa.functions.aggregate.Spread;
import dev.tufa.functions.number.Decimals;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Breaks aggregate calls into measures, lays those out in a group's state, and reads each call's result from it. */
final class StateLayout {
    static final int MEASURES_PER_KERNEL = 32;

    /** Writes one call's result for a group. */
    private interface Result {
        void write(GroupTable table, int group, Vector target, int row);
    }

    private final List<RelDataType> inputTypes;
    private final boolean grouped;
    private final Map<Measure, Measure.Place> places = new LinkedHashMap<>();
    private final List<Result> results = new ArrayList<>();
    private final List<Layout> resultLayouts = new ArrayList<>();
    private int words;
    private int objects;

    StateLayout(List<AggregateCall> calls, List<RelDataType> inputTypes, boolean grouped) {
        this.inputTypes = inputTypes;
        this.grouped = grouped;
        for (AggregateCall call : calls) {
            Result inline = call.isDistinct() ? null : inline(call);
            results.add(inline == null ? accumulated(call) : inline);
            resultLayouts.add(Layout.of(call.getType()));
        }
    }

    int wordStride() {
        return words;
    }

    int objectStride() {
        return objects;
    }

    List<Layout> resultLayouts() {
        return resultLayouts;
    }

    /** Whether an accumulator holds on to its group's values. */
    boolean keepsValues() {
        return places.keySet().stream().anyMatch(measure -> measure instanceof Accumulated call && call.keepsValues());
    }

    /** A step for each kernel; together they update every measure. */
    List<Step> updateSteps() {
        List<Step> steps = new ArrayList<>();
        for (List<Map.Entry<Measure, Measure.Place>> part :
                Lists.partition(List.copyOf(places.entrySet()), MEASURES_PER_KERNEL)) {
            steps.add(new UpdateStep(ImmutableMap.copyOf(part), words, grouped));
        }
        return steps;
    }

    void merge(GroupTable into, int[] intoGroups, GroupTable from, int[] fromGroups, int count) {
        places.forEach((measure, place) -> {
            for (int i = 0; i < count; i++) {
                measure.merge(place, into, intoGroups[i], from, fromGroups[i]);
            }
        });
    }

    void finish(GroupTable table, int[] groups, int count, Batch target) {
        target.reset();
        for (int call = 0; call < results.size(); call++) {
            Result result = results.get(call);
            for (int row = 0; row < count; row++) {
                result.write(table, groups[row], target.columns[call], row);
            }
        }
    }

    private Measure.Place place(Measure measure) {
        return places.computeIfAbsent(measure, added -> {
            Measure.Place place = new Measure.Place(words, objects);
            words += added.words();
            objects += added.objects();
            return place;
        });
    }

    private Result accumulated(AggregateCall call) {
        Accumulated measure = new Accumulated(call, inputTypes);
        Measure.Place place = place(measure);
        return (table, group, target, row) -> target.set(row, measure.result(place, table, group));
    }

    /** The calls that need no accumulator; null for the others. */
    private @Nullable Result inline(AggregateCall call) {
        SqlKind kind = call.getAggregation().getKind();
        if (kind == SqlKind.COUNT) {
            Measure.Place count = count(call);
            return (table, group, target, row) -> target.longs[row] = table.words[table.word(group, count)];
        }
        if (call.getArgList().size() != 1) {
            return orderedSet(call);
        }
        int column = call.getArgList().get(0);
        RelDataType type = inputTypes.get(column);
        Layout layout = Layout.of(type);
        boolean isSum = kind == SqlKind.SUM || kind == SqlKind.SUM0 || kind == SqlKind.AVG;
        boolean chooses = kind == SqlKind.MIN || kind == SqlKind.MAX || kind == SqlKind.ANY_VALUE;
        if (chooses && (layout == Layout.WIDE || layout == Layout.OBJECT)) {
            int object = place(new Chosen(kind, column, type, call.filterArg)).object();
            return (table, group, target, row) -> target.set(row, table.held(group, object));
        } else if (chooses) {
            Extreme measure = new Extreme(column, kind == SqlKind.MAX, call.filterArg);
            Measure.Place place = place(measure);
            return nullIfEmpty(call, (table, group, target, row) -> measure.read(place, table, group, target, row));
        } else if (isSum && type.getSqlTypeName() == SqlTypeName.DOUBLE) {
            return nullIfEmpty(call, floatSum(call, place(new FloatSum(column, call.filterArg))));
        } else if (isSum
                && SqlTypeUtil.isExactNumeric(type)
                && layout != Layout.OBJECT
                && call.getType().getScale() >= 0) {
            ExactSum measure = new ExactSum(column, layout == Layout.WIDE, call.filterArg);
            return nullIfEmpty(call, kind == SqlKind.AVG ? exactAverage(call, measure, type) : exactSum(call, measure));
        }
        Spread spread = Spread.named(call.getAggregation().getName());
        boolean narrow = layout == Layout.LONG && SqlTypeUtil.isExactNumeric(type);
        return spread != null && narrow ? exactSpread(call, spread, column, type.getScale()) : null;
    }

    /** A WITHIN GROUP call whose sort key fits a word; null for any other. */
    private @Nullable Result orderedSet(AggregateCall call) {
        List<Integer> arguments = call.getArgList();
        Accumulator accumulator = Accumulators.factory(
                        call.getAggregation(), Util.select(inputTypes, arguments), call.getType())
                .get();
        if (!(accumulator instanceof OrderedSets.Reader reader)) {
            return null;
        }
        int key = arguments.get(arguments.size() - 2);
        Layout layout = Layout.of(inputTypes.get(key));
        if (layout != Layout.LONG && layout != Layout.DOUBLE) {
            return null;
        }
        int keys = place(new Collected(key, call.filterArg)).object();
        int direct = anyValue(arguments.get(0), call.filterArg);
        int descending = anyValue(arguments.get(arguments.size() - 1), call.filterArg);
        return (table, group, target, row) -> target.set(
                row,
                table.held(group, keys) instanceof Ranked values
                        ? reader.read(values, table.held(group, direct), Boxes.asBoolean(table.held(group, descending)))
                        : null);
    }

    private int anyValue(int column, int filter) {
        return place(new Chosen(SqlKind.ANY_VALUE, column, inputTypes.get(column), filter))
                .object();
    }

    private Result exactSpread(AggregateCall call, Spread spread, int column, int scale) {
        ExactSum values = new ExactSum(column, false, call.filterArg);
        Measure.Place sum = place(values);
        Measure.Place squares = place(new SquareSum(column, call.filterArg));
        Measure.Place count = count(call);
        return (table, group, target, row) -> target.set(
                row,
                spread.of(
                        table.words[table.word(group, count)],
                        Boxes.decimal(table.words[table.word(group, sum)], values.large(sum, table, group), scale),
                        SquareSum.value(squares, table, group, scale)));
    }

    private Measure.Place count(AggregateCall call) {
        List<Integer> nullable = call.getArgList().stream()
                .filter(column -> inputTypes.get(column).isNullable())
                .toList();
        return place(new Count(nullable, call.filterArg));
    }

    private Result nullIfEmpty(AggregateCall call, Result result) {
        boolean neverEmpty = grouped
                && !call.hasFilter()
                && !inputTypes.get(call.getArgList().get(0)).isNullable();
        if (neverEmpty || call.getAggregation().getKind() == SqlKind.SUM0) {
            return result;
        }
        Measure.Place count = count(call);
        return (table, group, target, row) -> {
            if (table.words[table.word(group, count)] == 0) {
                target.setNull(row);
            } else {
                result.write(table, group, target, row);
            }
        };
    }

    private Result floatSum(AggregateCall call, Measure.Place sum) {
        if (call.getAggregation().getKind() != SqlKind.AVG) {
            return (table, group, target, row) -> target.doubles[row] = FloatSum.value(sum, table, group);
        }
        Measure.Place count = count(call);
        return (table, group, target, row) -> target.doubles[row] =
                FloatSum.value(sum, table, group) / (double) table.words[table.word(group, count)];
    }

    private Result exactSum(AggregateCall call, ExactSum measure) {
        Measure.Place sum = place(measure);
        return (table, group, target, row) -> {
            BigInteger large = measure.large(sum, table, group);
            if (large == null) {
                target.longs[row] = table.words[table.word(group, sum)];
            } else {
                target.set(row, fit(large, call.getType()));
            }
        };
    }

    private static Object fit(BigInteger sum, RelDataType type) {
        BigDecimal value = new BigDecimal(sum, type.getScale());
        return type.getSqlTypeName() == SqlTypeName.DECIMAL
                ? Decimals.fit(value, type.getPrecision(), type.getScale()).unscaledValue()
                : (Object) Decimals.toInteger(value, Long.SIZE);
    }

    private Result exactAverage(AggregateCall call, ExactSum measure, RelDataType inputType) {
        Measure.Place sum = place(measure);
        Measure.Place count = count(call);
        int sumScale = inputType.getScale();
        int scale = call.getType().getScale();
        return (table, group, target, row) -> {
            BigInteger large = measure.large(sum, table, group);
            long rows = table.words[table.word(group, count)];
            target.set(
                    row,
                    large == null
                            ? Decimals.average(table.words[table.word(group, sum)], rows, sumScale, scale)
                            : Decimals.average(large, rows, sumScale, scale));
        };
    }
}
