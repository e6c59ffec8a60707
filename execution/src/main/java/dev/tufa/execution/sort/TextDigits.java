package dev.tufa.execution.sort;

import dev.tufa.execution.runtime.Context;
import dev.tufa.spi.data.Vector;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Packs the next few characters of texts into longs that order as the texts do, by code point. */
final class TextDigits {
    private static final int NARROW_BITS = 8;
    private static final int WIDE_BITS = 17;
    private static final int TOO_WIDE = Integer.MAX_VALUE;

    private TextDigits() {}

    /**
     * Returns the offset of the first character left out, or -1 if no text goes on that far.
     *
     * @param parallel set if the work may be shared out
     */
    static int fill(
            Vector column, int[] rows, int from, int to, int offset, long[] digits, @Nullable Context parallel) {
        for (int bits = NARROW_BITS; ; bits = WIDE_BITS) {
            int width = bits;
            AtomicInteger longest = new AtomicInteger();
            Context.RangeTask pack = (first, end) -> longest.accumulateAndGet(
                    pack(column, rows, from + first, from + end, offset, width, digits), Math::max);
            if (parallel == null) {
                pack.run(0, to - from);
            } else {
                parallel.forEachRange(to - from, pack);
            }
            if (longest.get() != TOO_WIDE) {
                int next = offset + Long.SIZE / bits;
                return longest.get() > next ? next : -1;
            }
        }
    }

    /** Returns the greatest length, or {@link #TOO_WIDE} if a character needs more bits. Zero stands for the end of a text. */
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
                return TOO_WIDE;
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
