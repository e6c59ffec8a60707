package dev.tufa.spi.table;

/** A set of join keys: an exact bitmap where they are dense enough, else a Bloom filter with one word for each key. */
public final class KeyFilter {
    /** A bitmap of this many bits (1 MB) is cheap however few keys it holds. */
    private static final long SMALL_BITMAP_BITS = 1L << 23;

    private static final long BITMAP_BITS_PER_KEY = 128;
    private static final long MAX_BITMAP_BITS = 1L << 30;
    private static final int BLOOM_KEYS_PER_WORD = 4;

    private final long min;
    private final long max;
    private final boolean exact;
    private final long[] words;
    private final int wordShift;

    private KeyFilter(long min, long max, int count) {
        this.min = min;
        this.max = max;
        long span = count == 0 ? 0 : max - min;
        exact = span >= 0 && span < Math.min(MAX_BITMAP_BITS, Math.max(SMALL_BITMAP_BITS, BITMAP_BITS_PER_KEY * count));
        int bloomWords = Integer.highestOneBit(Math.max(count / BLOOM_KEYS_PER_WORD, 4)) * 2;
        words = new long[exact ? (int) (span >>> 6) + 1 : bloomWords];
        wordShift = Long.SIZE - Integer.numberOfTrailingZeros(bloomWords);
    }

    /** The filter of {@code keys[0..count)}, which may repeat. */
    public static KeyFilter of(long[] keys, int count) {
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            min = Math.min(min, keys[i]);
            max = Math.max(max, keys[i]);
        }
        KeyFilter filter = new KeyFilter(min, max, count);
        for (int i = 0; i < count; i++) {
            filter.add(keys[i]);
        }
        return filter;
    }

    private void add(long key) {
        if (exact) {
            long offset = key - min;
            words[(int) (offset >>> 6)] |= 1L << offset;
        } else {
            long hash = hash(key);
            words[(int) (hash >>> wordShift)] |= bloomBits(hash);
        }
    }

    /** The least key; greater than {@link #max} when there is none. */
    public long min() {
        return min;
    }

    public long max() {
        return max;
    }

    /** Whether only the keys pass. Otherwise about one other value in a hundred passes too. */
    public boolean exact() {
        return exact;
    }

    public long bytes() {
        return (long) words.length * Long.BYTES;
    }

    public boolean mayContain(long key) {
        return key >= min
                && key <= max
                && (exact ? (words[(int) ((key - min) >>> 6)] >>> (key - min)) & 1 : bloomBit(key)) != 0;
    }

    /** For kernels on an exact filter: a bit for each value from {@link #min} on; not to be changed. */
    public long[] bitmap() {
        return words;
    }

    /** For an exact filter: at least the number of keys between two values, and only a few more. */
    public long countBetween(long low, long high) {
        long count = 0;
        if (low <= max && high >= min) {
            int last = (int) ((Math.min(high, max) - min) >>> 6);
            for (int word = (int) ((Math.max(low, min) - min) >>> 6); word <= last; word++) {
                count += Long.bitCount(words[word]);
            }
        }
        return count;
    }

    /** For kernels on a filter that is not exact: 1 if a value may be a key, else 0. */
    public int bloomBit(long key) {
        long hash = hash(key);
        long missing = bloomBits(hash) & ~words[(int) (hash >>> wordShift)];
        return (int) (((missing - 1) & ~missing) >>> 63);
    }

    private static long hash(long key) {
        long mixed = key * 0x9E3779B97F4A7C15L;
        return (mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L;
    }

    private static long bloomBits(long hash) {
        return 1L << (hash >>> 14) | 1L << (hash >>> 20) | 1L << (hash >>> 26);
    }
}
