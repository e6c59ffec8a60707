package dev.tufa.execution.scan;

import static dev.tufa.execution.segment.Segment.ALL_ROWS;

import dev.tufa.execution.segment.PackedLongs;

/**
 * The hot loops over packed numbers. Each writes every row number and advances by 0 or 1, so that no branch depends on
 * the data. A loop has a method to itself, as HotSpot must specialise it for each width.
 */
final class LongKernels {
    private LongKernels() {}

    /** Passes the values from {@code low} to {@code high}, or when negated all others. */
    static Kernel between(PackedLongs values, long low, long high, boolean negated) {
        if (low > high || low > values.max() || high < values.min()) {
            return negated ? Kernel.ALL : Kernel.NONE;
        } else if (low <= values.min() && high >= values.max()) {
            return negated ? Kernel.NONE : Kernel.ALL;
        } else if (!values.differencesFit()) {
            return Kernel.testing(row -> (values.get(row) >= low && values.get(row) <= high) != negated);
        }
        long first = Math.max(low, values.min()) - values.min();
        long last = Math.min(high, values.max()) - values.min();
        int flip = negated ? 0 : 1;
        Kernel plain = (rows, from, to, out, at) -> rows == ALL_ROWS
                ? betweenInRange(values, first, last, flip, from, to, out, at)
                : betweenAmong(values, first, last, flip, rows, from, to, out, at);
        return Lanes.between(plain, values, first, last, negated);
    }

    private static int betweenInRange(
            PackedLongs values, long first, long last, int flip, int from, int to, int[] out, int end) {
        for (int row = from; row < to; row++) {
            out[end] = row;
            end += outside(values.offset(row), first, last) ^ flip;
        }
        return end;
    }

    private static int betweenAmong(
            PackedLongs values, long first, long last, int flip, int[] rows, int from, int to, int[] out, int end) {
        for (int i = from; i < to; i++) {
            int row = rows[i];
            out[end] = row;
            end += outside(values.offset(row), first, last) ^ flip;
        }
        return end;
    }

    private static int outside(long offset, long first, long last) {
        return (int) (((offset - first) | (last - offset)) >>> 63);
    }

    /** Passes the values whose verdict, at the index of the value itself, is 1 and not 0. */
    static Kernel lookUp(PackedLongs values, byte[] verdicts) {
        return (rows, from, to, out, at) -> rows == ALL_ROWS
                ? lookUpInRange(values, verdicts, from, to, out, at)
                : lookUpAmong(values, verdicts, rows, from, to, out, at);
    }

    private static int lookUpInRange(PackedLongs values, byte[] verdicts, int from, int to, int[] out, int end) {
        for (int row = from; row < to; row++) {
            out[end] = row;
            end += verdicts[(int) values.get(row)];
        }
        return end;
    }

    private static int lookUpAmong(
            PackedLongs values, byte[] verdicts, int[] rows, int from, int to, int[] out, int end) {
        for (int i = from; i < to; i++) {
            int row = rows[i];
            out[end] = row;
            end += verdicts[(int) values.get(row)];
        }
        return end;
    }
}
