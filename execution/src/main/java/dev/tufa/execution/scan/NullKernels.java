package dev.tufa.execution.scan;

import dev.tufa.execution.segment.NullBits;

/** Kernels that ask whether a row is null. */
final class NullKernels {
    private NullKernels() {}

    static Kernel isNull(NullBits nulls) {
        return nulls.all() ? Kernel.ALL : nulls.any() ? byBit(nulls, 0) : Kernel.NONE;
    }

    static Kernel isNotNull(NullBits nulls) {
        return nulls.all() ? Kernel.NONE : nulls.any() ? byBit(nulls, 1) : Kernel.ALL;
    }

    private static Kernel byBit(NullBits nulls, int flip) {
        return (rows, from, to, out, at) -> {
            int end = at;
            for (int i = from; i < to; i++) {
                int row = rows[i];
                out[end] = row;
                end += nulls.bit(row) ^ flip;
            }
            return end;
        };
    }

    /** Passes the null rows and those that {@code values} passes. */
    static Kernel orNull(NullBits nulls, Kernel values) {
        if (!nulls.any() || values == Kernel.ALL) {
            return values;
        } else if (values == Kernel.NONE) {
            return isNull(nulls);
        }
        int[] passed = new int[SegmentScanner.CHUNK_ROWS + 1];
        return (rows, from, to, out, at) -> {
            passed[values.select(rows, from, to, passed, 0)] = -1;
            int next = 0;
            int end = at;
            for (int i = from; i < to; i++) {
                int row = rows[i];
                int hit = passed[next] == row ? 1 : 0;
                next += hit;
                out[end] = row;
                end += hit | nulls.bit(row);
            }
            return end;
        };
    }
}
