package dev.tufa.execution.join;

import dev.tufa.execution.runtime.Batches;
import dev.tufa.execution.runtime.Context;
import dev.tufa.execution.runtime.Hashing;
import dev.tufa.execution.runtime.Reservation;
import dev.tufa.spi.data.Batch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** For sparse keys, and for hashes of keys: buckets, each a list of the first rows of its distinct keys. */
final class HashedIndex extends KeyIndex {
    private final long[] keys;
    private final int[] heads;
    private final int[] nextKeyInBucket;
    private final int shift;

    HashedIndex(long[] keys, boolean @Nullable [] absent, int end, Context context, Reservation memory) {
        int bits = Math.min(30, Integer.SIZE - Integer.numberOfLeadingZeros(end) + 1);
        memory.grow(((1L << bits) + end) * Integer.BYTES);
        this.keys = keys;
        heads = new int[1 << bits];
        nextKeyInBucket = new int[end];
        shift = Long.SIZE - bits;
        // Each thread fills buckets of its own, as the time goes into missing the cache and not into hashing.
        context.forEachRange(heads.length, (from, to) -> {
            int[] own = new int[Math.min(end, Batch.MAX_ROWS)];
            for (int row = end - 1; row > 0; ) {
                int count = 0;
                for (; row > 0 && count < own.length; row--) {
                    int bucket = bucket(keys[row]);
                    own[count] = row;
                    count += (absent != null && absent[row]) ? 0 : ~((bucket - from) | (to - 1 - bucket)) >>> 31;
                }
                insert(own, count, end);
            }
        });
    }

    /** Puts the rows in front first, in a loop with no branch. Only then are those that repeat a key sorted out. */
    private void insert(int[] rows, int count, int end) {
        int crowded = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            int bucket = bucket(keys[row]);
            int head = heads[bucket];
            heads[bucket] = row;
            nextKeyInBucket[row] = head;
            rows[crowded] = row;
            crowded += -head >>> 31;
        }
        for (int i = 0; i < crowded; i++) {
            int row = rows[i];
            int before = row;
            int other = nextKeyInBucket[row];
            while (other != 0 && keys[other] != keys[row]) {
                before = other;
                other = nextKeyInBucket[other];
            }
            if (other != 0) {
                nextKeyInBucket[before] = nextKeyInBucket[other];
                chain(end)[row] = other;
            }
        }
    }

    @Override
    void lookUp(long[] probeKeys, int size, int[] rows) {
        for (int i = 0; i < size; i++) {
            rows[i] = heads[bucket(probeKeys[i])];
        }
        // Each round takes one step down the buckets that have not yet shown their probe's key.
        int[] open = Arrays.copyOf(Batches.EVERY_ROW, size);
        for (int count = size; count > 0; ) {
            int left = 0;
            for (int j = 0; j < count; j++) {
                int i = open[j];
                long difference = keys[rows[i]] ^ probeKeys[i];
                open[left] = i;
                left += (int) ((difference | -difference) >>> 63) & (-rows[i] >>> 31);
            }
            for (int j = 0; j < left; j++) {
                rows[open[j]] = nextKeyInBucket[rows[open[j]]];
            }
            count = left;
        }
    }

    private int bucket(long key) {
        return (int) (Hashing.combine(0, key) >>> shift);
    }
}
