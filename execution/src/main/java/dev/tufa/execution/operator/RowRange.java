package dev.tufa.execution.operator;

import com.google.common.math.LongMath;
import dev.tufa.execution.runtime.ConstantValues;
import dev.tufa.execution.runtime.Context;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The rows that OFFSET and LIMIT keep: those numbered from {@code from} up to, but not including, {@code to}. */
public record RowRange(long from, long to) {
    static RowRange of(@Nullable RexNode offset, @Nullable RexNode fetch, Context context) {
        long from = count(offset, 0, "OFFSET", SqlState.INVALID_ROW_COUNT_IN_OFFSET, context);
        long rows = count(fetch, Long.MAX_VALUE, "LIMIT", SqlState.INVALID_ROW_COUNT_IN_LIMIT, context);
        return new RowRange(from, LongMath.saturatedAdd(from, rows));
    }

    private static long count(@Nullable RexNode node, long absent, String clause, SqlState invalid, Context context) {
        Object value = node == null ? null : ConstantValues.evaluate(node, context);
        long count = value == null ? absent : (Long) value;
        if (count < 0) {
            throw new TufaException(invalid, clause + " must not be negative");
        }
        return count;
    }
}
