package dev.tufa.execution.scan;

import dev.tufa.execution.segment.Segment;
import java.util.function.IntPredicate;

/** A filter made ready for one segment. */
@FunctionalInterface
interface Kernel {
    Kernel ALL = (rows, from, to, out, at) -> {
        System.arraycopy(rows, from, out, at, to - from);
        return at + to - from;
    };

    Kernel NONE = (rows, from, to, out, at) -> at;

    /**
     * Writes those of the ascending row numbers {@code rows[from..to)} that pass to {@code out}, from {@code at} on,
     * and returns where they end. {@code out} has room for them all, and may be {@code rows} if {@code at <= from}.
     */
    int select(int[] rows, int from, int to, int[] out, int at);

    /** The kernel for tests that are rare, or dear enough to hide a call and a branch for each row. */
    static Kernel testing(IntPredicate passes) {
        return (rows, from, to, out, at) -> {
            int end = at;
            for (int i = from; i < to; i++) {
                int row = rows[i];
                if (passes.test(row)) {
                    out[end++] = row;
                }
            }
            return end;
        };
    }

    /**
     * The work for each row when this kernel goes first, and so is given a range of {@link Segment#ALL_ROWS}. A range test on
     * a row by itself is 1. NaN if going first makes no difference.
     */
    default double rangeCost() {
        return Double.NaN;
    }

    /** This kernel, with a faster one that takes over for ranges of {@link Segment#ALL_ROWS}. */
    default Kernel withRangeKernel(double cost, Kernel onRanges) {
        return new WithRangeKernel(this, onRanges, cost);
    }

    record WithRangeKernel(Kernel general, Kernel onRanges, double rangeCost) implements Kernel {
        @Override
        public int select(int[] rows, int from, int to, int[] out, int at) {
            return (rows == Segment.ALL_ROWS ? onRanges : general).select(rows, from, to, out, at);
        }
    }

    default Kernel and(Kernel next) {
        if (this == ALL || next == NONE) {
            return next;
        } else if (this == NONE || next == ALL) {
            return this;
        }
        Kernel both = (rows, from, to, out, at) -> next.select(out, at, select(rows, from, to, out, at), out, at);
        return both.withRangeKernel(rangeCost(), both);
    }
}
