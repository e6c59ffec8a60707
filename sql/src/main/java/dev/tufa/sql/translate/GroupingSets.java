package dev.tufa.sql.translate;

import dev.tufa.functions.Calls;
import dev.tufa.functions.Constants;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.sql.Limits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.util.ImmutableBitSet;

/** Expands a GROUP BY into its grouping sets, given a way to number a key. */
record GroupingSets(ToIntFunction<SqlNode> numberOfKey) {
    /** A list stands for every way to take one set from each of its elements. */
    List<ImmutableBitSet> ofList(List<SqlNode> elements) {
        List<ImmutableBitSet> sets = List.of(ImmutableBitSet.of());
        for (SqlNode element : elements) {
            sets = product(sets, ofElement(element));
        }
        return sets;
    }

    private List<ImmutableBitSet> ofElement(SqlNode element) {
        if (element instanceof SqlNodeList empty) {
            return ofList(empty);
        }
        return switch (element.getKind()) {
            case ROW -> ofList(operands(element));
            case GROUP_BY_DISTINCT ->
                ofList(operands(element)).stream().distinct().toList();
            case GROUPING_SETS ->
                operands(element).stream()
                        .flatMap(inner -> ofElement(inner).stream())
                        .toList();
            case ROLLUP -> rollup(operands(element));
            case CUBE -> cube(operands(element));
            default -> List.of(ImmutableBitSet.of(numberOfKey.applyAsInt(element)));
        };
    }

    private List<ImmutableBitSet> rollup(List<SqlNode> elements) {
        List<ImmutableBitSet> prefixes = new ArrayList<>(List.of(ImmutableBitSet.of()));
        for (SqlNode element : elements) {
            prefixes.add(
                    prefixes.get(prefixes.size() - 1).union(ofElement(element).get(0)));
        }
        return prefixes;
    }

    private List<ImmutableBitSet> cube(List<SqlNode> elements) {
        List<ImmutableBitSet> subsets = List.of(ImmutableBitSet.of());
        for (SqlNode element : elements) {
            subsets = product(subsets, rollup(List.of(element)));
        }
        return subsets;
    }

    private static List<ImmutableBitSet> product(List<ImmutableBitSet> left, List<ImmutableBitSet> right) {
        if ((long) left.size() * right.size() > Limits.GROUPING_SETS) {
            throw new TufaException(
                    SqlState.STATEMENT_TOO_COMPLEX, "too many grouping sets; the limit is " + Limits.GROUPING_SETS);
        }
        return left.stream().flatMap(a -> right.stream().map(a::union)).toList();
    }

    /**
     * Calcite's Aggregate holds each set once. This set-returning call repeats a row as often as its set was listed.
     *
     * @param absentKeys the GROUPING of all keys
     */
    static RexNode repeats(List<ImmutableBitSet> sets, int keyCount, RexNode absentKeys) {
        List<RexNode> conditions = new ArrayList<>();
        List<RexNode> counts = new ArrayList<>();
        for (ImmutableBitSet set : new LinkedHashSet<>(sets)) {
            int absent = 0;
            for (int key = 0; key < keyCount; key++) {
                absent = absent << 1 | (set.get(key) ? 0 : 1);
            }
            int count = Collections.frequency(sets, set);
            if (count > 1) {
                conditions.add(Calls.operator("=", absentKeys, Constants.integer(absent)));
                counts.add(Constants.integer(count));
            }
        }
        counts.add(Constants.integer(1));
        return Calls.function("generate_series", List.of(Constants.integer(1), Logic.choice(conditions, counts)));
    }

    private static List<SqlNode> operands(SqlNode call) {
        return ((SqlCall) call).getOperandList();
    }
}
