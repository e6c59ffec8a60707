package dev.tufa.execution.aggregate;

import static dev.tufa.execution.codegen.Syntax.call;
import static dev.tufa.execution.codegen.Syntax.not;

import dev.tufa.execution.codegen.Column;
import dev.tufa.execution.codegen.Value;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.util.List;

/** The sum of doubles, as the bits of one word. */
public record FloatSum(int column, int filter) implements Measure {
    @Override
    public int words() {
        return 1;
    }

    @Override
    public void writeUpdate(StateWriter state, List<Column> row) {
        Value value = row.get(column).read(state.block());
        state.block()
                .when(
                        not(value.isNull()),
                        () -> state.block()
                                .assign(state.word(0), call(FloatSum.class, "add", state.word(0), value.bits())));
    }

    public static long add(long sumBits, double value) {
        double before = Double.longBitsToDouble(sumBits);
        double sum = before + value;
        if (Double.isInfinite(sum) && Double.isFinite(before) && Double.isFinite(value)) {
            throw new TufaException(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "value out of range: overflow");
        }
        return Double.doubleToRawLongBits(sum);
    }

    @Override
    public void merge(Place place, GroupTable into, int intoGroup, GroupTable from, int fromGroup) {
        int target = into.word(intoGroup, place);
        into.words[target] = add(into.words[target], value(place, from, fromGroup));
    }

    static double value(Place place, GroupTable table, int group) {
        return Double.longBitsToDouble(table.words[table.word(group, place)]);
    }
}
