package dev.tufa.execution.scan;

import dev.tufa.execution.segment.Column;
import dev.tufa.execution.segment.DoubleColumn;
import dev.tufa.spi.rex.BoxedValues;

/** Tests floating-point values against two bounds, in SQL's order. */
final class DoubleFilter {
    private final long low;
    private final long high;

    DoubleFilter(double low, double high) {
        this.low = BoxedValues.orderedBits(low);
        this.high = BoxedValues.orderedBits(high);
    }

    Kernel bind(Column column) {
        DoubleColumn values = (DoubleColumn) column;
        long min = BoxedValues.orderedBits(values.min());
        long max = BoxedValues.orderedBits(values.max());
        if (low > high || low > max || high < min) {
            return Kernel.NONE;
        } else if (low <= min && high >= max) {
            return Kernel.ALL;
        }
        return (rows, from, to, out, at) -> {
            int end = at;
            for (int i = from; i < to; i++) {
                int row = rows[i];
                long rank = BoxedValues.orderedBits(values.at(row));
                out[end] = row;
                end += 1 ^ (less(rank, low) | less(high, rank));
            }
            return end;
        };
    }

    /** 1 if {@code a < b}, else 0, without a branch, and right even where the difference overflows. */
    private static int less(long a, long b) {
        long difference = a - b;
        return (int) ((difference ^ ((a ^ b) & (difference ^ a))) >>> 63);
    }
}
