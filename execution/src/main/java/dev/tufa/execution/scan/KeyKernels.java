package dev.tufa.execution.scan;

import dev.tufa.execution.segment.LongColumn;
import dev.tufa.execution.segment.PackedLongs;
import dev.tufa.spi.table.KeyFilter;

/** Tests a column against a key filter, on one thread. */
final class KeyKernels {
    /** Values outside the keys' range cost a mispredicted branch, so more than this share are removed first. */
    private static final double OUTLIER_SHARE = 0.03;

    /** While fewer than one row in this many passes, a branch is predicted well enough to beat branch-free code. */
    private static final int RARE = 24;

    /** Finding one key's rows by binary search costs as much as testing this many rows. */
    private static final int ROWS_PER_SEARCH = 28;

    private final KeyFilter keys;
    private boolean passingIsRare;

    KeyKernels(KeyFilter keys) {
        this.keys = keys;
    }

    /** Passes the values that may be keys. */
    Kernel bind(LongColumn column) {
        PackedLongs values = column.values();
        Kernel inRange = LongKernels.between(values, keys.min(), keys.max(), false);
        if (inRange == Kernel.NONE) {
            return inRange;
        }
        Kernel probe = probe(values);
        if (keys.exact() && column.ascending() && values.width() < Long.BYTES) {
            long sought = keys.countBetween(values.min(), values.max());
            if (sought * ROWS_PER_SEARCH < column.rows()) {
                return sought == 0
                        ? Kernel.NONE
                        : probe.withRangeKernel(
                                (double) sought * ROWS_PER_SEARCH / column.rows(),
                                (rows, from, to, out, at) -> seek(values, from, to, out, at));
            }
        }
        double overlap = (double) Math.min(keys.max(), values.max()) - Math.max(keys.min(), values.min());
        boolean manyOutliers = overlap < ((double) values.max() - values.min()) * (1 - OUTLIER_SHARE);
        // The bitmap's loops work in ints, in which values far from the keys would wrap around.
        boolean wide = Long.compareUnsigned(values.max() - values.min(), 1 << 30) > 0;
        return manyOutliers || wide ? inRange.and(probe) : probe;
    }

    private Kernel probe(PackedLongs values) {
        if (!keys.exact()) {
            return (rows, from, to, out, at) -> bloomAmong(values, rows, from, to, out, at);
        }
        Kernel among = (rows, from, to, out, at) -> bitmapAmong(values, rows, from, to, out, at);
        return among.withRangeKernel(1.1, (rows, from, to, out, at) -> {
            int end = passingIsRare ? rareInRange(values, from, to, out, at) : bitmapInRange(values, from, to, out, at);
            passingIsRare = (end - at) * RARE < to - from;
            return end;
        });
    }

    private int rareInRange(PackedLongs values, int from, int to, int[] out, int end) {
        long[] bitmap = keys.bitmap();
        int shift = (int) (values.min() - keys.min());
        for (int row = from; row < to; row++) {
            if (isSet(bitmap, (int) values.offset(row) + shift)) {
                out[end++] = row;
            }
        }
        return end;
    }

    private int bitmapInRange(PackedLongs values, int from, int to, int[] out, int end) {
        long[] bitmap = keys.bitmap();
        int shift = (int) (values.min() - keys.min());
        for (int row = from; row < to; row++) {
            out[end] = row;
            end += bit(bitmap, (int) values.offset(row) + shift);
        }
        return end;
    }

    private int bitmapAmong(PackedLongs values, int[] rows, int from, int to, int[] out, int end) {
        long[] bitmap = keys.bitmap();
        int shift = (int) (values.min() - keys.min());
        for (int i = from; i < to; i++) {
            int row = rows[i];
            out[end] = row;
            end += bit(bitmap, (int) values.offset(row) + shift);
        }
        return end;
    }

    private static boolean isSet(long[] bitmap, int index) {
        return index >>> 6 < bitmap.length && (bitmap[index >>> 6] & 1L << index) != 0;
    }

    private static int bit(long[] bitmap, int index) {
        return index >>> 6 < bitmap.length ? (int) (bitmap[index >>> 6] >>> index) & 1 : 0;
    }

    private int bloomAmong(PackedLongs values, int[] rows, int from, int to, int[] out, int end) {
        for (int i = from; i < to; i++) {
            int row = rows[i];
            out[end] = row;
            end += keys.bloomBit(values.get(row));
        }
        return end;
    }

    /** Goes from key to key through an ascending column, and never looks at most rows. */
    private int seek(PackedLongs values, int from, int to, int[] out, int end) {
        long low = Math.max(values.get(from), keys.min());
        long high = Math.min(values.get(to - 1), keys.max());
        if (low > high) {
            return end;
        }
        long[] bitmap = keys.bitmap();
        for (int word = (int) ((low - keys.min()) >>> 6); word <= (high - keys.min()) >>> 6; word++) {
            for (long bits = bitmap[word]; bits != 0; bits &= bits - 1) {
                long key = keys.min() + ((long) word << 6) + Long.numberOfTrailingZeros(bits);
                for (int row = firstReaching(values, key, from, to); row < to && values.get(row) == key; row++) {
                    out[end++] = row;
                }
            }
        }
        return end;
    }

    /** A binary search without branches, for a key near the column's values. */
    private static int firstReaching(PackedLongs values, long key, int from, int to) {
        int before = from - 1;
        for (int left = to - from + 1; left > 1; left -= left >>> 1) {
            int half = left >>> 1;
            before += half & (int) ((values.get(before + half) - key) >> 63);
        }
        return before + 1;
    }
}
