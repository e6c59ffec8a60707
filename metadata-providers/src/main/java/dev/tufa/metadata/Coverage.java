package dev.tufa.metadata;

import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import dev.tufa.spi.statistics.ColumnStatistics;
import dev.tufa.spi.statistics.FrequentValues;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How much of a column a set of values covers: a share of its rows, and a number of its distinct values. */
record Coverage(double share, double distinct) {
    private static final double OPEN_RANGE_GUESS = 1.0 / 3;
    private static final double CLOSED_RANGE_GUESS = 1.0 / 6;

    /** By frequent values and the histogram, which the statistics must have. */
    static Coverage of(ValueSet values, ColumnStatistics statistics) {
        FrequentValues frequent = statistics.frequent();
        double share = values.hasNull() ? statistics.nullShare() : 0;
        double distinct = 0;
        double rest = 0;
        for (Range<Point> range : values.ranges().asRanges()) {
            int from = countBelow(frequent.values(), range);
            int to = Math.max(from, countUpTo(frequent.values(), range));
            share += frequent.share(from, to);
            distinct += to - from;
            if (statistics.restDistinct() > 0 && !(ValueSet.isSingle(range) && to > from)) {
                rest += restIn(range, statistics);
            }
        }
        rest = Math.min(1, rest);
        return new Coverage(share + rest * statistics.restShare(), distinct + rest * statistics.restDistinct());
    }

    /** By the number of values alone. */
    static Coverage guess(ValueSet values, ColumnEstimate column) {
        double part = 0;
        RangeSet<Point> excluded = values.ranges().complement();
        if (excluded.asRanges().stream().allMatch(ValueSet::isSingle)) {
            part = Math.max(1 - excluded.asRanges().size() / column.domain(), 1 / (column.domain() + 1));
        } else {
            for (Range<Point> range : values.ranges().asRanges()) {
                boolean closed = range.hasLowerBound() && range.hasUpperBound();
                part += ValueSet.isSingle(range) ? 1 / column.domain() : closed ? CLOSED_RANGE_GUESS : OPEN_RANGE_GUESS;
            }
        }
        part = Math.min(1, part);
        return new Coverage(
                part * (1 - column.nullShare()) + (values.hasNull() ? column.nullShare() : 0), part * column.domain());
    }

    static boolean hasValues(@Nullable ColumnStatistics statistics) {
        return statistics != null
                && !statistics.histogram().isEmpty()
                && Point.of(statistics.histogram().get(0)) != null;
    }

    /** The part of the rows without a frequent value that lies in a range. */
    private static double restIn(Range<Point> range, ColumnStatistics statistics) {
        List<Object> bounds = statistics.histogram();
        int below = countBelow(bounds, range);
        int upTo = countUpTo(bounds, range);
        if (below == bounds.size() || upTo == 0) {
            return 0;
        }
        double one = 1 / Math.max(1, statistics.restDistinct());
        if (ValueSet.isSingle(range)) {
            return one;
        }
        double low = below == 0 ? 0 : position(bounds, below, range.lowerEndpoint());
        double high = upTo == bounds.size() ? 1 : position(bounds, upTo, range.upperEndpoint());
        double ends = (isClosed(range.hasLowerBound() && range.lowerBoundType() == BoundType.CLOSED, below == 0)
                        + isClosed(
                                range.hasUpperBound() && range.upperBoundType() == BoundType.CLOSED,
                                upTo == bounds.size()))
                - 1;
        return Math.max(one, high - low + ends * one);
    }

    private static int isClosed(boolean closed, boolean pastTheEnd) {
        return closed || pastTheEnd ? 1 : 0;
    }

    /** How far along the histogram a value is, given that it lies between bounds {@code next - 1} and {@code next}. */
    private static double position(List<Object> bounds, int next, Point value) {
        Point from = point(bounds, next - 1);
        Point to = point(bounds, next);
        double within = (value.number() - from.number()) / (to.number() - from.number());
        return (next - 1 + (within >= 0 && within <= 1 ? within : 0.5)) / (bounds.size() - 1);
    }

    /** How many of some ascending values are below the range. */
    private static int countBelow(List<Object> values, Range<Point> range) {
        return range.hasLowerBound()
                ? count(values, range.lowerEndpoint(), range.lowerBoundType() == BoundType.OPEN)
                : 0;
    }

    /** How many of some ascending values are in the range or below it. */
    private static int countUpTo(List<Object> values, Range<Point> range) {
        return range.hasUpperBound()
                ? count(values, range.upperEndpoint(), range.upperBoundType() == BoundType.CLOSED)
                : values.size();
    }

    private static int count(List<Object> values, Point limit, boolean inclusive) {
        int low = 0;
        int high = values.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            int order = point(values, middle).compareTo(limit);
            if (order < 0 || (order == 0 && inclusive)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static Point point(List<Object> values, int index) {
        return Objects.requireNonNull(Point.of(values.get(index)));
    }
}
