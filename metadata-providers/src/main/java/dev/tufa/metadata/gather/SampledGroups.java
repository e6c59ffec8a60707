package dev.tufa.metadata.gather;

import dev.tufa.spi.data.Vector;
import dev.tufa.spi.statistics.RowSample;
import org.apache.calcite.util.ImmutableBitSet;

/** Estimates how many different values a table holds from those in a sample. */
public final class SampledGroups {
    private static final int FREQUENT = 8;

    private SampledGroups() {}

    static double of(RowSample sample, ImmutableBitSet columns, double tableRows) {
        return of(keys(sample, columns), sample.size(), tableRows);
    }

    /** For each row, one key that stands for its values in all the columns. */
    static long[] keys(RowSample sample, ImmutableBitSet columns) {
        long[] combined = new long[sample.size()];
        for (int column : columns) {
            Vector vector = sample.column(column);
            long[] keys = new Keys().of(vector, sample.size());
            for (int row = 0; row < combined.length; row++) {
                combined[row] = Keys.mix(combined[row]) + (vector.isNull(row) ? Long.MIN_VALUE : keys[row]);
            }
        }
        return combined;
    }

    /**
     * Haas and Stokes's estimator: the more of the sampled values that turn up only once, the more are unseen. Frequent
     * values are counted apart, as a few of them would make all the rare ones look fewer.
     */
    public static double of(long[] keys, int size, double tableRows) {
        KeyIndex index = new KeyIndex(size);
        int[] counts = new int[size];
        for (int row = 0; row < size; row++) {
            counts[index.add(keys[row])]++;
        }
        int frequent = 0;
        int once = 0;
        double rareRows = size;
        for (int count : counts) {
            once += count == 1 ? 1 : 0;
            frequent += count >= FREQUENT ? 1 : 0;
            rareRows -= count >= FREQUENT ? count : 0;
        }
        double share = size / Math.max(size, tableRows);
        return rareRows == 0
                ? frequent
                : frequent + (index.size() - frequent) * rareRows / (rareRows - once + once * share);
    }
}
