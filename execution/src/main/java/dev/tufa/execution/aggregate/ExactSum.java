package dev.tufa.execution.aggregate;

import static dev.tufa.execution.codegen.Syntax.call;
import static dev.tufa.execution.codegen.Syntax.isUnset;
import static dev.tufa.execution.codegen.Syntax.literal;
import static dev.tufa.execution.codegen.Syntax.not;

import dev.tufa.execution.codegen.Block;
import dev.tufa.execution.codegen.Column;
import dev.tufa.execution.codegen.Value;
import java.math.BigInteger;
import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * The sum of integers or unscaled decimals, which cannot overflow: a long that wraps, the number of times that it has
 * wrapped and, for a wide column, the sum of the values that are too large for those two.
 */
public record ExactSum(int column, boolean wide, int filter) implements Measure {
    private static final int SPLIT_BITS = 112;
    private static final long MOST_WRAPS = 1L << 60;

    @Override
    public int words() {
        return 2;
    }

    @Override
    public int objects() {
        return wide ? 1 : 0;
    }

    @Override
    public void writeUpdate(StateWriter state, List<Column> row) {
        Block block = state.block();
        Value value = row.get(column).read(block);
        Expression position =
                Expressions.add(state.firstWord(), literal(state.place().word()));
        block.when(
                not(value.isNull()),
                () -> block.when(
                        isUnset(value.overflow()),
                        () -> block.add(call(ExactSum.class, "add", state.words(), position, value.bits())),
                        () -> block.add(call(
                                ExactSum.class,
                                "addOverflow",
                                state.table(),
                                state.group(),
                                position,
                                state.objectPosition(),
                                value.overflow()))));
    }

    public static void add(long[] words, int position, long value) {
        long before = words[position];
        long sum = before + value;
        words[position] = sum;
        if (((before ^ sum) & (value ^ sum)) < 0) {
            words[position + 1] += value < 0 ? -1 : 1;
        }
    }

    /** Splits the value into two words without allocating, where a double tells the high one exactly. */
    public static void addOverflow(GroupTable table, int group, int position, int object, BigInteger value) {
        if (value.bitLength() <= SPLIT_BITS && Math.abs(table.words[position + 1]) < MOST_WRAPS) {
            long low = value.longValue();
            add(table.words, position, low);
            table.words[position + 1] += Math.round((value.doubleValue() - (double) low) * 0x1p-64);
        } else {
            addLarge(table, group, object, value);
        }
    }

    private static void addLarge(GroupTable table, int group, int object, BigInteger value) {
        int position = table.object(group, object);
        table.objects[position] = table.objects[position] instanceof BigInteger sum ? sum.add(value) : value;
    }

    @Override
    public void merge(Place place, GroupTable into, int intoGroup, GroupTable from, int fromGroup) {
        int target = into.word(intoGroup, place);
        int source = from.word(fromGroup, place);
        add(into.words, target, from.words[source]);
        long wraps = from.words[source + 1];
        if (wide && Math.abs(into.words[target + 1]) >= MOST_WRAPS) {
            addLarge(into, intoGroup, place.object(), BigInteger.valueOf(wraps).shiftLeft(Long.SIZE));
        } else {
            into.words[target + 1] += wraps;
        }
        if (wide && from.held(fromGroup, place.object()) instanceof BigInteger rest) {
            addLarge(into, intoGroup, place.object(), rest);
        }
    }

    /** The sum if it may not fit a long; else null, and it is the measure's first word. */
    @Nullable
    BigInteger large(Place place, GroupTable table, int group) {
        int position = table.word(group, place);
        Object rest = wide ? table.held(group, place.object()) : null;
        if (table.words[position + 1] == 0 && rest == null) {
            return null;
        }
        BigInteger sum = BigInteger.valueOf(table.words[position + 1])
                .shiftLeft(Long.SIZE)
                .add(BigInteger.valueOf(table.words[position]));
        return rest == null ? sum : sum.add((BigInteger) rest);
    }
}
