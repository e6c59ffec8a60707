package dev.tufa.execution.join;

import dev.tufa.execution.runtime.Context;
import dev.tufa.execution.runtime.Reservation;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of a join's build side that have a key. Rows count from 1, so that 0 means none, and come in
 * ascending order. The form of the index follows how dense the keys are.
 */
public abstract class KeyIndex {
    /** An array this long fits the CPU's cache however few keys it holds. */
    private static final long SMALL_SPAN = 1 << 16;

    private static final long DIRECT_SPAN_PER_KEY = 4;
    private static final long SMALL_BITMAP_SPAN = 1 << 23;
    private static final long BITMAP_SPAN_PER_KEY = 128;
    private static final long MAX_SPAN = 1 << 30;

    /** For each row, the next one in its chain; null while no chain has two rows. */
    int @Nullable [] chain;

    /** Gives each key's first row, or 0. */
    abstract void lookUp(long[] keys, int size, int[] rows);

    /**
     * The row that follows {@code row} among its key's, or 0.
     *
     * @param bound only a {@link RangeIndex} has a use for it
     */
    public int next(int row, long bound) {
        return chain == null ? 0 : chain[row];
    }

    /** Indexes {@code keys[1..end)}, apart from the rows that are {@code absent}. */
    static KeyIndex of(long[] keys, boolean @Nullable [] absent, int end, Context context, Reservation memory) {
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int row = 1; row < end; row++) {
            if (absent == null || !absent[row]) {
                min = Math.min(min, keys[row]);
                max = Math.max(max, keys[row]);
            }
        }
        if (min > max) {
            return new EveryRow(1);
        }
        long span = max - min < 0 ? Long.MAX_VALUE : Math.max(max - min, max - min + 1);
        memory.grow((long) end * Integer.BYTES);
        if (span <= Math.min(MAX_SPAN, Math.max(Math.min(SMALL_SPAN, 256L * end), DIRECT_SPAN_PER_KEY * end))) {
            memory.grow(span * Integer.BYTES);
            return new Direct(keys, absent, end, min, (int) span);
        }
        if (span <= Math.min(MAX_SPAN, Math.max(Math.min(SMALL_BITMAP_SPAN, 8192L * end), BITMAP_SPAN_PER_KEY * end))) {
            memory.grow(span / 5 + (long) end * Integer.BYTES);
            return new Ranked(keys, absent, end, min, (int) span);
        }
        return new HashedIndex(keys, absent, end, context, memory);
    }

    /** The chain, made when a key first repeats. */
    final int[] chain(int end) {
        int[] known = chain;
        return known == null ? makeChain(end) : known;
    }

    private synchronized int[] makeChain(int end) {
        if (chain == null) {
            chain = new int[end];
        }
        return chain;
    }

    /** Puts a row in front of the chain at {@code heads[bucket]}. */
    final void link(int[] heads, int bucket, int row, int end) {
        int head = heads[bucket];
        if (head != 0) {
            chain(end)[row] = head;
        }
        heads[bucket] = row;
    }

    /** For a join with no key. */
    static final class EveryRow extends KeyIndex {
        private final int end;

        EveryRow(int end) {
            this.end = end;
        }

        @Override
        void lookUp(long[] keys, int size, int[] rows) {
            Arrays.fill(rows, 0, size, next(0, 0));
        }

        @Override
        public int next(int row, long bound) {
            return row + 1 < end ? row + 1 : 0;
        }
    }

    /** An array with a place for each value from the least key to the greatest. */
    private static final class Direct extends KeyIndex {
        private final long min;
        private final int[] heads;

        Direct(long[] keys, boolean @Nullable [] absent, int end, long min, int span) {
            this.min = min;
            heads = new int[span];
            for (int row = end - 1; row > 0; row--) {
                if (absent == null || !absent[row]) {
                    link(heads, (int) (keys[row] - min), row, end);
                }
            }
        }

        @Override
        void lookUp(long[] keys, int size, int[] rows) {
            for (int i = 0; i < size; i++) {
                long offset = keys[i] - min;
                rows[i] = offset >= 0 && offset < heads.length ? heads[(int) offset] : 0;
            }
        }
    }

    /** A bitmap of the keys, in which a key's rank is its place. Keys probed in order touch memory in order. */
    private static final class Ranked extends KeyIndex {
        private final long min;
        private final long[] words;
        private final int[] keysBefore;
        private final int[] heads;

        Ranked(long[] keys, boolean @Nullable [] absent, int end, long min, int span) {
            this.min = min;
            words = new long[(span >>> 6) + 1];
            for (int row = 1; row < end; row++) {
                if (absent == null || !absent[row]) {
                    long offset = keys[row] - min;
                    words[(int) (offset >>> 6)] |= 1L << offset;
                }
            }
            keysBefore = new int[words.length];
            int count = 0;
            for (int word = 0; word < words.length; word++) {
                keysBefore[word] = count;
                count += Long.bitCount(words[word]);
            }
            // A value above every key has the rank after the last.
            heads = new int[count + 1];
            for (int row = end - 1; row > 0; row--) {
                if (absent == null || !absent[row]) {
                    link(heads, rank(keys[row] - min), row, end);
                }
            }
        }

        @Override
        void lookUp(long[] keys, int size, int[] rows) {
            for (int i = 0; i < size; i++) {
                long offset = keys[i] - min;
                long word = offset >>> 6;
                rows[i] = word < words.length ? heads[rank(offset)] & -(int) (words[(int) word] >>> offset & 1) : 0;
            }
        }

        private int rank(long offset) {
            int word = (int) (offset >>> 6);
            return keysBefore[word] + Long.bitCount(words[word] & ((1L << offset) - 1));
        }
    }
}
