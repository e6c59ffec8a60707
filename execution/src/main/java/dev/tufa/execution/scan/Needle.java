package dev.tufa.execution.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** A text to look for in UTF-8 bytes. The search tests its first, middle and last byte at eight positions at once. */
final class Needle {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101_0101_0101_0101L;
    private static final long HIGH_BITS = ONES << 7;

    private final byte[] bytes;

    Needle(String text) {
        bytes = text.getBytes(UTF_8);
    }

    private boolean isAt(byte[] data, int position) {
        for (int i = 0; i < bytes.length; i++) {
            if (data[position + i] != bytes[i]) {
                return false;
            }
        }
        return true;
    }

    /** The first position at which the text, which is not empty, lies within {@code data[from..to)}, or -1. */
    int find(byte[] data, int from, int to) {
        int last = bytes.length - 1;
        int middle = last / 2;
        long firsts = (bytes[0] & 0xFF) * ONES;
        long middles = (bytes[middle] & 0xFF) * ONES;
        long lasts = (bytes[last] & 0xFF) * ONES;
        int end = to - last;
        int wordsEnd = Math.min(end, data.length - last - (Long.BYTES - 1));
        int position = from;
        for (; position < wordsEnd; position += Long.BYTES) {
            long differences = (word(data, position) ^ firsts)
                    | (word(data, position + middle) ^ middles)
                    | (word(data, position + last) ^ lasts);
            // Marks each zero byte, and at worst a few others, which the full comparison then rejects.
            for (long marks = (differences - ONES) & ~differences & HIGH_BITS; marks != 0; marks &= marks - 1) {
                int candidate = position + (Long.numberOfTrailingZeros(marks) >>> 3);
                if (candidate < end && isAt(data, candidate)) {
                    return candidate;
                }
            }
        }
        for (; position < end; position++) {
            if (isAt(data, position)) {
                return position;
            }
        }
        return -1;
    }

    private static long word(byte[] data, int position) {
        return (long) WORDS.get(data, position);
    }
}
