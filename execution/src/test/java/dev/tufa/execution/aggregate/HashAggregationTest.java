package dev.tufa.execution.aggregate;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import dev.tufa.execution.Operators;
import dev.tufa.execution.RandomValues;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.functions.Calls;
import dev.tufa.functions.aggregate.Accumulator;
import dev.tufa.functions.aggregate.Accumulators;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.junit.jupiter.api.Test;

class HashAggregationTest {
    private static final List<RelDataType> TYPES = RandomValues.TYPES;

    @Test
    void agreesWithAccumulatorsForEveryKindOfKey() {
        Random random = new Random(3);
        for (int round = 0; round < 28; round++) {
            List<Integer> keys = new ArrayList<>();
            for (int key = 0; key < round % 4; key++) {
                keys.add((round + 5 * key) % TYPES.size());
            }
            check(RandomValues.rows(TYPES, 8000, random, round % 3 == 0 ? 6 : 9000), keys, Long.MAX_VALUE);
        }
    }

    @Test
    void keepsGroupsWhenKeysStopAscendingAndThenSpreadOut() {
        List<List<Object>> rows = RandomValues.rows(TYPES, 30_000, new Random(4), 50);
        for (int i = 0; i < rows.size(); i++) {
            List<Object> row = new ArrayList<>(rows.get(i));
            row.set(0, i < 15_000 ? i / 3L : i < 25_000 ? 30_000L - i : i * 9001L);
            rows.set(i, row);
        }
        check(rows.subList(0, 15_000), List.of(0), Long.MAX_VALUE);
        check(
                rows.subList(0, 15_000),
                List.of(0),
                Long.MAX_VALUE,
                (source, grouping) -> new StreamAggregation(source, grouping, false));
        check(rows, List.of(0), Long.MAX_VALUE);
    }

    @Test
    void sortingFirstKeepsTheGroupsWhetherOrNotTheSortFits() {
        List<List<Object>> rows = RandomValues.rows(TYPES, 40_000, new Random(6), 300);
        for (long memoryLimit : List.of(Long.MAX_VALUE, 4L << 20)) {
            check(
                    rows,
                    List.of(0, 4),
                    memoryLimit,
                    (source, grouping) -> new HashAggregation(source, grouping, 100, true));
        }
    }

    @Test
    void spillsGroupsThatDoNotFit() {
        check(RandomValues.rows(TYPES, 40_000, new Random(5), 100_000), List.of(0, 5), 6 << 20);
    }

    private static void check(List<List<Object>> rows, List<Integer> keys, long memoryLimit) {
        check(rows, keys, memoryLimit, (source, grouping) -> new HashAggregation(source, grouping, 100, false));
    }

    private static void check(
            List<List<Object>> rows,
            List<Integer> keys,
            long memoryLimit,
            BiFunction<Operator, Grouping, Operator> aggregation) {
        List<AggregateCall> calls = List.of(
                call("count", 0),
                call("sum", 1),
                call("sum", 3),
                call("avg", 2),
                call("sum", 4),
                call("min", 1),
                call("max", 4),
                call("min", 5));
        Map<List<Object>, List<Accumulator>> groups = new HashMap<>();
        for (List<Object> row : rows) {
            List<Accumulator> states = groups.computeIfAbsent(
                    keys.stream().map(row::get).toList(),
                    key -> calls.stream()
                            .map(call -> Accumulators.factory(
                                            call.getAggregation(),
                                            List.of(TYPES.get(call.getArgList().get(0))),
                                            call.getType())
                                    .get())
                            .toList());
            for (int i = 0; i < calls.size(); i++) {
                states.get(i)
                        .add(new Object[] {row.get(calls.get(i).getArgList().get(0))});
            }
        }
        Set<List<Object>> expected = new HashSet<>();
        groups.forEach((key, states) ->
                expected.add(Stream.concat(key.stream(), states.stream().map(Accumulator::result))
                        .toList()));

        List<RexNode> columns = IntStream.range(0, TYPES.size())
                .<RexNode>mapToObj(i -> new RexInputRef(i, TYPES.get(i)))
                .toList();
        Grouping grouping = new Grouping(TYPES, keys, columns, calls, Operators.KERNELS, List.of());
        Operator source = Operators.source(TYPES, rows);
        List<List<Object>> actual = Operators.run(aggregation.apply(source, grouping), memoryLimit);
        assertThat("keys " + keys, actual.size(), is(expected.size()));
        actual.forEach(expected::remove);
        assertThat("keys " + keys, expected.stream().limit(3).toList(), is(List.of()));
    }

    private static AggregateCall call(String name, int column) {
        Calls.Aggregation resolved = Calls.aggregate(name, List.of(new RexInputRef(column, TYPES.get(column))));
        return AggregateCall.create(
                resolved.function(),
                false,
                false,
                false,
                List.of(),
                List.of(column),
                -1,
                null,
                RelCollations.EMPTY,
                resolved.type(),
                null);
    }
}
