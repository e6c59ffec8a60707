package dev.tufa.execution.window;

import dev.tufa.functions.number.Decimals;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** COUNT, and SUM and AVG of exact numbers, over any frames: each is a difference of running totals. */
final class PrefixSums {
    private PrefixSums() {}

    /** Returns false, having written nothing, if the call is of another kind or its totals might outgrow a long. */
    static boolean compute(Call call, Frames frames, Vector result) {
        SqlKind kind = call.function().getKind();
        boolean adds = kind == SqlKind.SUM || kind == SqlKind.AVG;
        if (!adds && kind != SqlKind.COUNT) {
            return false;
        }
        int size = frames.peers.size;
        int[] counts = call.runningCounts(size);
        long[] sums = adds ? sums(call.arguments().get(0), counts) : null;
        if (adds && sums == null) {
            return false;
        }
        int scale = adds ? call.argumentTypes().get(0).getScale() : 0;
        int[] runs = new int[Frames.MAX_BOUNDS];
        for (int row = 0; row < size; row++) {
            long count = 0;
            long sum = 0;
            for (int i = frames.runs(row, runs) - 2; i >= 0; i -= 2) {
                count += counts[runs[i + 1]] - counts[runs[i]];
                sum += sums == null ? 0 : sums[runs[i + 1]] - sums[runs[i]];
            }
            if (adds && count == 0) {
                result.setNull(row);
            } else if (kind == SqlKind.AVG) {
                result.set(row, Decimals.average(sum, count, scale, call.type().getScale()));
            } else {
                result.longs[row] = adds ? sum : count;
            }
        }
        return true;
    }

    private static long @Nullable [] sums(Vector values, int[] counts) {
        if ((values.layout != Layout.LONG && values.layout != Layout.WIDE) || values.overflow != null) {
            return null;
        }
        long[] sums = new long[counts.length];
        long magnitude = 0;
        for (int row = 0; row + 1 < counts.length; row++) {
            long value = counts[row + 1] > counts[row] ? values.longs[row] : 0;
            sums[row + 1] = sums[row] + value;
            magnitude += Math.abs(value);
            if (magnitude < 0) {
                return null;
            }
        }
        return sums;
    }
}
