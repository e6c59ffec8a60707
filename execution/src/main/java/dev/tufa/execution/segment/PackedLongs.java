package dev.tufa.execution.segment;

import org.jspecify.annotations.Nullable;

/**
 * Whole numbers held as unsigned offsets from their minimum, in the narrowest array that fits.
 *
 * <p>A loop over {@link #offset} is written once for all widths: the tests in it do not change within the loop, so
 * HotSpot makes a copy of the loop for each width. It does so only for loops that call nothing which is not inlined.
 */
public final class PackedLongs {
    private static final byte[] ZEROS = new byte[Segment.MAX_ROWS];
    private static final long[] NO_LONGS = {};

    private final long min;
    private final long max;
    private final byte @Nullable [] bytes;
    private final char @Nullable [] chars;
    private final int @Nullable [] ints;
    private final long[] longs;

    /** Packs {@code values[0..count)}. A null row is held as the minimum. */
    PackedLongs(long[] values, int count, NullBits nulls) {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            if (!nulls.isNull(i)) {
                least = Math.min(least, values[i]);
                greatest = Math.max(greatest, values[i]);
            }
        }
        min = nulls.all() ? 0 : least;
        max = nulls.all() ? 0 : greatest;
        int bits = Long.SIZE - Long.numberOfLeadingZeros(max - min);
        bytes = bits == 0 ? ZEROS : bits <= 8 ? new byte[count] : null;
        chars = bits > 8 && bits <= 16 ? new char[count] : null;
        ints = bits > 16 && bits <= 32 ? new int[count] : null;
        longs = bits > 32 ? new long[count] : NO_LONGS;
        if (bits > 0) {
            fill(values, count, nulls);
        }
    }

    private void fill(long[] values, int count, NullBits nulls) {
        for (int i = 0; i < count; i++) {
            long offset = nulls.isNull(i) ? 0 : values[i] - min;
            if (bytes != null) {
                bytes[i] = (byte) offset;
            } else if (chars != null) {
                chars[i] = (char) offset;
            } else if (ints != null) {
                ints[i] = (int) offset;
            } else {
                longs[i] = offset;
            }
        }
    }

    public long min() {
        return min;
    }

    public long max() {
        return max;
    }

    /** Whether the difference between any two values fits a long. */
    public boolean differencesFit() {
        return max - min >= 0;
    }

    public long offset(int row) {
        if (bytes != null) {
            return bytes[row] & 0xFF;
        } else if (chars != null) {
            return chars[row];
        }
        return ints != null ? ints[row] & 0xFFFF_FFFFL : longs[row];
    }

    public long get(int row) {
        return min + offset(row);
    }

    /** Decodes the rows {@code rows[from..from+count)} into the start of {@code out}. */
    public void read(int[] rows, int from, int count, long[] out) {
        if (rows == Segment.ALL_ROWS) {
            readRange(from, count, out);
        } else {
            gather(rows, from, count, out);
        }
    }

    void read(int[] rows, int from, int count, int[] out) {
        if (rows == Segment.ALL_ROWS) {
            readRange(from, count, out);
        } else {
            gather(rows, from, count, out);
        }
    }

    private void readRange(int from, int count, long[] out) {
        for (int i = 0; i < count; i++) {
            out[i] = get(from + i);
        }
    }

    private void gather(int[] rows, int from, int count, long[] out) {
        for (int i = 0; i < count; i++) {
            out[i] = get(rows[from + i]);
        }
    }

    private void readRange(int from, int count, int[] out) {
        for (int i = 0; i < count; i++) {
            out[i] = (int) get(from + i);
        }
    }

    private void gather(int[] rows, int from, int count, int[] out) {
        for (int i = 0; i < count; i++) {
            out[i] = (int) get(rows[from + i]);
        }
    }

    long bytes() {
        if (bytes != null) {
            return bytes == ZEROS ? 0 : bytes.length;
        } else if (chars != null) {
            return (long) chars.length * Character.BYTES;
        }
        return ints != null ? (long) ints.length * Integer.BYTES : (long) longs.length * Long.BYTES;
    }
}
