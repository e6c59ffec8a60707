package dev.tufa.spi.statistics;

import java.util.List;

/**
 * The distribution of one column.
 *
 * @param nullShare the share of the rows that are null
 * @param distinct how many different values there are, not counting null
 * @param width the average bytes of a value
 * @param frequent the most frequent values, or all of them where they are few
 * @param histogram ascending bounds, from the least value to the greatest, that cut the rows of the other values into
 *     equal parts; empty if unknown
 */
public record ColumnStatistics(
        double nullShare, double distinct, double width, FrequentValues frequent, List<Object> histogram) {

    /** These statistics with none of the user's data in them. */
    public ColumnStatistics withoutValues() {
        return new ColumnStatistics(nullShare, distinct, width, FrequentValues.NONE, List.of());
    }

    /** The share of the rows that are neither null nor a frequent value. */
    public double restShare() {
        return Math.max(0, 1 - nullShare - frequent.share(0, frequent.size()));
    }

    /** How many values are not among the frequent ones. */
    public double restDistinct() {
        return Math.max(0, distinct - frequent.size());
    }
}
