package dev.tufa.execution.scan;

import dev.tufa.execution.segment.Column;
import dev.tufa.execution.segment.DoubleColumn;

/** Tests floating-point values against two bounds, in SQL's order. */
final class DoubleFilter {
    private final long low;
    private final long high;

    DoubleFilter(double low, double high) {
        this.low = rank(low);
        this.high = rank(high);
    }

    /** A number that sorts as the value does in SQL, where the two zeros are equal and NaN is greatest. */
    private static long rank(double value) {
        long bits = Double.doubleToLongBits(value + 0.0);
        return bits ^ ((bits >> 63) >>> 1);
    }

    Kernel bind(Column column) {
        DoubleColumn values = (DoubleColumn) column;
        long min = rank(values.min());
        long max = rank(values.max());
        if (low > high || low > max || high < min) {
            return Kernel.NONE;
        } else if (low <= min && high >= max) {
            return Kernel.ALL;
        }
        return (rows, from, to, out, at) -> {
            int end = at;
            for (int i = from; i < to; i++) {
                int row = rows[i];
                long rank = rank(values.at(row));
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
