package dev.tufa.metadata;

import com.google.common.collect.Range;
import dev.tufa.spi.statistics.ColumnStatistics;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The mean and variance of a number, such as a group's sum, whose values no table holds. */
record Spread(double mean, double variance) {
    /**
     * A logistic curve of this scale has a variance of 1. Its tails are heavier than the normal's, as real data's are.
     */
    private static final double LOGISTIC_SCALE = Math.sqrt(3) / Math.PI;

    /** Of a column's values other than null, in the units that it stores; null unless they are finite numbers. */
    static @Nullable Spread of(ColumnStatistics column) {
        List<Object> bounds = column.histogram();
        double weight = 0;
        double sum = 0;
        double squares = 0;
        for (int i = 0; i < column.frequent().size() + bounds.size(); i++) {
            int bound = i - column.frequent().size();
            Point value = Point.of(bound < 0 ? column.frequent().values().get(i) : bounds.get(bound));
            if (value == null || value.text() != null) {
                return null;
            }
            boolean end = bound == 0 || bound == bounds.size() - 1;
            // The extremes may be far outliers, so they stand for no rows.
            double share = bound < 0 ? column.frequent().share(i) : end ? 0 : column.restShare() / (bounds.size() - 2);
            weight += share;
            sum += share * value.number();
            squares += share * value.number() * value.number();
        }
        double mean = sum / weight;
        return Double.isFinite(squares / weight) ? new Spread(mean, Math.max(0, squares / weight - mean * mean)) : null;
    }

    /** Of the sum of a number of these values that itself varies. */
    Spread summed(Spread count) {
        return new Spread(count.mean * mean, count.mean * variance + count.variance * mean * mean);
    }

    Spread times(double factor) {
        return new Spread(mean * factor, variance * factor * factor);
    }

    /** The share of the values that lie in a set; if they are whole, each stands for the unit around it. */
    double share(ValueSet values, boolean whole) {
        double share = 0;
        for (Range<Point> range : values.ranges().asRanges()) {
            double low = ValueSet.least(range);
            double high = ValueSet.greatest(range);
            share += whole ? below(Math.floor(high) + 0.5) - below(Math.ceil(low) - 0.5) : below(high) - below(low);
        }
        return Math.max(0, Math.min(1, share));
    }

    private double below(double limit) {
        return 1 / (1 + Math.exp((mean - limit) / (LOGISTIC_SCALE * Math.sqrt(variance) + Double.MIN_NORMAL)));
    }
}
