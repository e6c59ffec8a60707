package dev.tufa.execution.sort;

import dev.tufa.spi.data.Vector;
import java.util.Objects;

/** Packs the next few characters of texts into longs that order as the texts do, by code point. */
final class TextDigits {
    private static final int NARROW_BITS = 8;
    private static final int WIDE_BITS = 17;

    private TextDigits() {}

    /** Returns the offset of the first character left out, or -1 if no text goes on that far. */
    static int fill(Vector column, int[] rows, int from, int to, int offset, long[] digits) {
        int bits = NARROW_BITS;
        int longest = pack(column, rows, from, to, offset, bits, digits);
        if (longest < 0) {
            bits = WIDE_BITS;
            longest = pack(column, rows, from, to, offset, bits, digits);
        }
        int next = offset + Long.SIZE / bits;
        return longest > next ? next : -1;
    }

    /** Returns the greatest length, or -1 if a character needs more bits. Zero stands for the end of a text. */
    private static int pack(Vector column, int[] rows, int from, int to, int offset, int bits, long[] digits) {
        int characters = Long.SIZE / bits;
        int longest = 0;
        for (int i = from; i < to; i++) {
            String text = (String) Objects.requireNonNull(column.object(rows[i]));
            long packed = 0;
            int seen = 0;
            for (int position = offset; position < offset + characters; position++) {
                int rank = position < text.length() ? rank(text.charAt(position)) + 1 : 0;
                seen |= rank;
                packed = packed << bits | rank;
            }
            if (seen >>> bits != 0) {
                return -1;
            }
            digits[i] = packed ^ Long.MIN_VALUE;
            longest = Math.max(longest, text.length());
        }
        return longest;
    }

    /** Surrogates stand for code points above all other UTF-16 units. */
    private static int rank(char unit) {
        return Character.isSurrogate(unit) ? unit + 0x2800 : unit;
    }
}
