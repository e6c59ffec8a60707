package dev.tufa.execution.join;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.tufa.execution.Operators;
import dev.tufa.execution.RandomValues;
import dev.tufa.execution.join.JoinSpec.BuildRows;
import dev.tufa.execution.join.JoinSpec.ProbeRows;
import dev.tufa.execution.operator.Pipeline;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.functions.Calls;
import dev.tufa.functions.Interpreter;
import dev.tufa.functions.Types;
import dev.tufa.rules.physical.HashJoin;
import dev.tufa.spi.Evaluator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.junit.jupiter.api.Test;

/** Each way of joining against a loop over all pairs. A row is a key and an integer. */
class JoinTest {
    private record Kind(ProbeRows probe, BuildRows build) {}

    private static final List<Kind> KINDS = List.of(
            new Kind(ProbeRows.PAIRED, BuildRows.NONE),
            new Kind(ProbeRows.PAIRED, BuildRows.PADDED),
            new Kind(ProbeRows.PAIRED_OR_PADDED, BuildRows.NONE),
            new Kind(ProbeRows.PAIRED_OR_PADDED, BuildRows.PADDED),
            new Kind(ProbeRows.MATCHED, BuildRows.NONE),
            new Kind(ProbeRows.UNMATCHED, BuildRows.NONE),
            new Kind(ProbeRows.MARKED, BuildRows.NONE),
            new Kind(ProbeRows.NONE, BuildRows.MATCHED),
            new Kind(ProbeRows.NONE, BuildRows.MARKED),
            new Kind(ProbeRows.NONE, BuildRows.UNMATCHED));

    private final Random random = new Random(6);

    @Test
    void everyKindWithEveryKey() {
        for (Kind kind : KINDS) {
            for (RelDataType key : RandomValues.TYPES.subList(0, 6)) {
                for (HashJoin.Nulls nulls : HashJoin.Nulls.values()) {
                    if (nulls != HashJoin.Nulls.UNKNOWN
                            || kind.probe == ProbeRows.MARKED
                            || kind.probe == ProbeRows.UNMATCHED) {
                        check(
                                kind,
                                key,
                                nulls,
                                random.nextInt(4) == 0 ? random.nextInt(2) : 120,
                                8 << random.nextInt(14),
                                Long.MAX_VALUE);
                    }
                }
            }
        }
    }

    @Test
    void everyKindSpills() {
        for (Kind kind : KINDS) {
            check(kind, RandomValues.TEXT, HashJoin.Nulls.MATCH_NOTHING, 2000, 5000, 80_000);
        }
    }

    @Test
    void inequalitiesFindEveryPair() {
        List<RelDataType> types = List.of(RandomValues.BIGINT, RandomValues.BIGINT);
        List<String> comparisons = List.of("<", "<=", ">", ">=");
        for (int round = 0; round < 64; round++) {
            List<RexNode> conjuncts = new ArrayList<>();
            for (int bound = 0; bound <= round % 2; bound++) {
                List<RexNode> sides = Arrays.asList(
                        new RexInputRef(random.nextInt(2), types.get(0)),
                        new RexInputRef(2 + random.nextInt(2), types.get(0)));
                Collections.shuffle(sides, random);
                conjuncts.add(Calls.operator(comparisons.get(random.nextInt(4)), sides.get(0), sides.get(1)));
            }
            RexNode condition = RexUtil.composeConjunction(Types.REX, conjuncts);
            boolean buildIsLeft = random.nextBoolean();
            List<List<Object>> left = RandomValues.rows(types, 40, random, 30);
            List<List<Object>> right = RandomValues.rows(types, 40, random, 30);
            JoinSpec spec = new JoinSpec(
                    types, types, buildIsLeft, List.of(), condition, ProbeRows.PAIRED, BuildRows.NONE, Types.BOOLEAN);
            Evaluator.RowFunction holds = Interpreter.compile(condition, Operators.CONTEXT, List.of());
            Multiset<List<Object>> expected = HashMultiset.create();
            for (List<List<Object>> pair : Lists.cartesianProduct(List.of(left, right))) {
                List<Object> row = concat(pair.get(0), pair.get(1));
                expected.add(row, Objects.equals(holds.apply(row.toArray()), 1L) ? 1 : 0);
            }
            assertThat(
                    spec.toString(),
                    join(spec, buildIsLeft ? right : left, buildIsLeft ? left : right, Long.MAX_VALUE),
                    is(expected));
        }
    }

    private static Multiset<List<Object>> join(
            JoinSpec spec, List<List<Object>> probe, List<List<Object>> build, long memoryLimit) {
        Pipeline.Join join = new Pipeline.Join(spec, Operators.source(spec.buildTypes(), build), Map.of(), null);
        Operator source = Operators.source(spec.probeTypes(), probe);
        return HashMultiset.create(Operators.run(
                new Pipeline(source, spec.probeTypes(), join, List.of(), Operators.KERNELS), memoryLimit));
    }

    private void check(Kind kind, RelDataType key, HashJoin.Nulls nulls, int buildCount, int spread, long memoryLimit) {
        List<RelDataType> types = List.of(key, RandomValues.INTEGER);
        List<List<Object>> build = RandomValues.rows(types, buildCount, random, spread);
        List<List<Object>> probe = RandomValues.rows(types, 800, random, spread);
        probe.addAll(build.subList(0, buildCount / 2));
        RexNode residual = random.nextBoolean()
                ? null
                : Calls.operator(
                        "<=", new RexInputRef(1, RandomValues.INTEGER), new RexInputRef(3, RandomValues.INTEGER));
        RelDataType mark = kind.probe == ProbeRows.MARKED ? RandomValues.BOOLEAN : Types.BOOLEAN;
        JoinSpec spec = new JoinSpec(
                types, types, false, List.of(new JoinSpec.Key(0, 0, nulls)), residual, kind.probe, kind.build, mark);
        Multiset<List<Object>> actual = join(spec, probe, build, memoryLimit);
        assertThat(spec.toString(), actual.equals(expected(spec, probe, build)), is(true));
    }

    private static Multiset<List<Object>> expected(JoinSpec spec, List<List<Object>> probe, List<List<Object>> build) {
        Multiset<List<Object>> rows = HashMultiset.create();
        List<Object> nulls = Arrays.asList(null, null);
        boolean pairs = spec.probeRows() == ProbeRows.PAIRED || spec.probeRows() == ProbeRows.PAIRED_OR_PADDED;
        BitSet matched = new BitSet();
        for (List<Object> row : probe) {
            boolean found = false;
            boolean unknown = false;
            for (int i = 0; i < build.size(); i++) {
                Boolean truth = truth(spec, row, build.get(i));
                unknown |= truth == null;
                if (truth != null && truth) {
                    found = true;
                    matched.set(i);
                    rows.add(concat(row, build.get(i)), pairs ? 1 : 0);
                }
            }
            switch (spec.probeRows()) {
                case PAIRED_OR_PADDED -> rows.add(concat(row, nulls), found ? 0 : 1);
                case MATCHED -> rows.add(row, found ? 1 : 0);
                case UNMATCHED -> rows.add(row, found ? 0 : 1);
                case MARKED ->
                    rows.add(concat(row, Collections.singletonList(found ? (Long) 1L : unknown ? null : (Long) 0L)));
                default -> {}
            }
        }
        for (int i = 0; i < build.size(); i++) {
            if (spec.buildRows() == BuildRows.MARKED) {
                rows.add(concat(List.of(matched.get(i) ? 1L : 0L), build.get(i)));
            } else if (spec.buildRows() != BuildRows.NONE
                    && matched.get(i) == (spec.buildRows() == BuildRows.MATCHED)) {
                rows.add(spec.buildRows() == BuildRows.PADDED ? concat(nulls, build.get(i)) : build.get(i));
            }
        }
        return rows;
    }

    private static Boolean truth(JoinSpec spec, List<Object> probe, List<Object> build) {
        HashJoin.Nulls nulls = spec.keys().get(0).nulls();
        boolean nullKey = probe.get(0) == null || build.get(0) == null;
        boolean unknownKey = nullKey && nulls == HashJoin.Nulls.UNKNOWN;
        if (!unknownKey
                && (!Objects.equals(probe.get(0), build.get(0))
                        || (nullKey && nulls == HashJoin.Nulls.MATCH_NOTHING))) {
            return false;
        }
        if (spec.residual() != null && (probe.get(1) == null || build.get(1) == null)) {
            return null;
        }
        if (spec.residual() != null && (Long) probe.get(1) > (Long) build.get(1)) {
            return false;
        }
        return (unknownKey && spec.probeRows() == ProbeRows.MARKED) ? null : true;
    }

    private static List<Object> concat(List<Object> left, List<Object> right) {
        return Stream.concat(left.stream(), right.stream()).toList();
    }
}
