package dev.tufa.adapters.spark.wire;

import dev.tufa.spi.data.Varints;
import java.nio.ByteBuffer;

/**
 * Writes runs of numbers in as few bits as their range needs. If the steps from each number to the next have a
 * smaller range, as those of ascending keys do, it writes the steps. Differences may wrap around, and wrap back.
 */
final class Packing {
    private static final int STEPS = 0x80;
    private static final int HEADER_BYTES = 21;

    private Packing() {}

    static int mostBytes(int count) {
        return HEADER_BYTES + (count + 1) * Long.BYTES;
    }

    /** Writes {@code values[0..count)}, and may overwrite them. */
    static void write(long[] values, int count, ByteBuffer out) {
        if (count == 0) {
            return;
        }
        long min = values[0];
        long max = values[0];
        long minStep = count == 1 ? 0 : values[1] - values[0];
        long maxStep = minStep;
        for (int i = 1; i < count; i++) {
            long step = values[i] - values[i - 1];
            min = Math.min(min, values[i]);
            max = Math.max(max, values[i]);
            minStep = Math.min(minStep, step);
            maxStep = Math.max(maxStep, step);
        }
        int width = bits(max - min);
        if (bits(maxStep - minStep) < width) {
            width = bits(maxStep - minStep);
            out.put((byte) (width | STEPS));
            Varints.write(values[0], out);
            for (int i = count - 1; i > 0; i--) {
                values[i] -= values[i - 1];
            }
            values[0] = minStep;
            min = minStep;
        } else {
            out.put((byte) width);
        }
        Varints.write(min, out);
        pack(values, count, min, width, out);
    }

    private static void pack(long[] values, int count, long base, int width, ByteBuffer out) {
        long word = 0;
        int used = 0;
        for (int i = 0; i < count; i++) {
            long offset = values[i] - base;
            word |= offset << used;
            used += width;
            if (used >= Long.SIZE) {
                out.putLong(word);
                used -= Long.SIZE;
                word = used == 0 ? 0 : offset >>> (width - used);
            }
        }
        if (used > 0) {
            out.putLong(word);
        }
    }

    static void read(ByteBuffer in, long[] values, int count) {
        if (count == 0) {
            return;
        }
        int header = Byte.toUnsignedInt(in.get());
        boolean steps = (header & STEPS) != 0;
        long first = steps ? Varints.read(in) : 0;
        unpack(in, values, count, Varints.read(in), header & ~STEPS);
        if (steps) {
            values[0] = first;
            for (int i = 1; i < count; i++) {
                values[i] += values[i - 1];
            }
        }
    }

    private static void unpack(ByteBuffer in, long[] values, int count, long base, int width) {
        long mask = width == 0 ? 0 : -1L >>> (Long.SIZE - width);
        long word = 0;
        int left = 0;
        for (int i = 0; i < count; i++) {
            long offset = word;
            if (left >= width) {
                word >>>= width;
                left -= width;
            } else {
                long next = in.getLong();
                int missing = width - left;
                offset |= next << left;
                word = missing == Long.SIZE ? 0 : next >>> missing;
                left = Long.SIZE - missing;
            }
            values[i] = base + (offset & mask);
        }
    }

    private static int bits(long unsigned) {
        return Long.SIZE - Long.numberOfLeadingZeros(unsigned);
    }
}
