package dev.tufa.execution.join;

import dev.tufa.execution.runtime.Context;
import dev.tufa.execution.runtime.Hashing;
import dev.tufa.execution.runtime.Reservation;
import dev.tufa.spi.data.Batch;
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

    /** The first row with the key, or 0. */
    public abstract int first(long key);

    /** The row with the key that follows {@code row}, or 0. */
    public int next(int row, long key) {
        return chain == null ? 0 : chain[row];
    }

    /** Reads what a batch's probes will, in a loop with no branch, so that the cache misses overlap. */
    public void prefetch(long[] probeKeys, int size) {}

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
        int bits = Math.min(30, Integer.SIZE - Integer.numberOfLeadingZeros(end) + 1);
        memory.grow((long) Integer.BYTES << bits);
        return new Hashed(keys, absent, end, bits, context);
    }

    /** Puts a row in front of the chain at {@code heads[bucket]}. */
    final void link(int[] heads, int bucket, int row, int end) {
        int head = heads[bucket];
        if (head != 0) {
            if (chain == null) {
                chain = new int[end];
            }
            chain[row] = head;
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
        public int first(long key) {
            return next(0, key);
        }

        @Override
        public int next(int row, long key) {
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
        public int first(long key) {
            long offset = key - min;
            return offset >= 0 && offset < heads.length ? heads[(int) offset] : 0;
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
            heads = new int[count];
            for (int row = end - 1; row > 0; row--) {
                if (absent == null || !absent[row]) {
                    link(heads, rank(keys[row] - min), row, end);
                }
            }
        }

        @Override
        public int first(long key) {
            long offset = key - min;
            long word = offset >>> 6;
            return word < words.length && (words[(int) word] >>> offset & 1) != 0 ? heads[rank(offset)] : 0;
        }

        private int rank(long offset) {
            int word = (int) (offset >>> 6);
            return keysBefore[word] + Long.bitCount(words[word] & ((1L << offset) - 1));
        }
    }

    /** Chained buckets, in which other keys may lie between a key's rows. */
    private static final class Hashed extends KeyIndex {
        private static final int CACHED_BUCKETS = 1 << 18;

        private final long[] keys;
        private final int[] heads;
        private final int shift;

        /** Keeps the reads of {@link #prefetch} from being optimised away. */
        @SuppressWarnings("UnusedVariable")
        private long touched;

        Hashed(long[] keys, boolean @Nullable [] absent, int end, int bits, Context context) {
            this.keys = keys;
            heads = new int[1 << bits];
            shift = Long.SIZE - bits;
            int[] links = new int[end];
            chain = links;
            // Each thread fills buckets of its own, as the time goes into missing the cache and not into hashing.
            context.forEachRange(heads.length, (from, to) -> {
                int[] own = new int[Math.min(end, Batch.MAX_ROWS)];
                for (int row = end - 1; row > 0; ) {
                    int count = 0;
                    for (; row > 0 && count < own.length; row--) {
                        int bucket = bucket(keys[row]);
                        own[count] = row;
                        count += absent != null && absent[row] ? 0 : ~((bucket - from) | (to - 1 - bucket)) >>> 31;
                    }
                    for (int i = 0; i < count; i++) {
                        int bucket = bucket(keys[own[i]]);
                        links[own[i]] = heads[bucket];
                        heads[bucket] = own[i];
                    }
                }
            });
        }

        @Override
        public void prefetch(long[] probeKeys, int size) {
            if (heads.length > CACHED_BUCKETS) {
                long sum = 0;
                for (int row = 0; row < size; row++) {
                    int head = heads[bucket(probeKeys[row])];
                    sum += keys[head] + super.next(head, 0);
                }
                if (sum == 1) {
                    touched = sum;
                }
            }
        }

        @Override
        public int first(long key) {
            return skipOthers(heads[bucket(key)], key);
        }

        @Override
        public int next(int row, long key) {
            return skipOthers(super.next(row, key), key);
        }

        private int skipOthers(int start, long key) {
            int row = start;
            while (row != 0 && keys[row] != key) {
                row = super.next(row, key);
            }
            return row;
        }

        private int bucket(long key) {
            return (int) (Hashing.combine(0, key) >>> shift);
        }
    }
}
