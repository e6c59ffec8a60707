package dev.tufa.metadata;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import dev.tufa.spi.Evaluator;
import dev.tufa.spi.statistics.ColumnStatistics;
import dev.tufa.spi.statistics.RowSample;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the part of a join column that lies within another's range. A calendar of two centuries joined to five years of
 * sales matches every sale, though few of its days have one, and a filter for one year keeps a fifth of the sales.
 */
final class KeyOverlap {
    /** Above this share the ranges are as good as equal. */
    private static final double MOSTLY_INSIDE = 0.8;

    private KeyOverlap() {}

    /** The rows and values of {@code column} within the range of {@code narrower}; null if unknown or nearly all. */
    static @Nullable Coverage of(JoinedColumns columns, int column, int narrower, Evaluator evaluator) {
        Origin origin = columns.origin(column);
        Origin other = columns.origin(narrower);
        if (origin == null || other == null || !Point.sameUnits(origin.type(), other.type())) {
            return null;
        }
        ColumnStatistics bounds = columns.valueStatistics(narrower);
        if (bounds == null || columns.valueStatistics(column) == null) {
            return null;
        }
        Range<Point> range =
                Range.closed(end(bounds, 0), end(bounds, bounds.histogram().size() - 1));
        ValueSet within = new ValueSet(ImmutableRangeSet.of(range), false);
        ColumnEstimate estimate = columns.column(column);
        double share = Selectivity.ofValues(column, within, columns).value();
        if (share > MOSTLY_INSIDE * (1 - estimate.nullShare())) {
            return null;
        }
        double distinct = Math.min(
                estimate.domain(),
                columns.coverage(column, estimate.allowed().and(within)).distinct());
        Estimate relation = columns.relations().get(columns.relationOf(column));
        Selection selection = relation.selection();
        if (selection == null || selection.tests().isEmpty()) {
            return new Coverage(share, distinct);
        }
        // Until the sample shows otherwise, a filter is taken to ask for rows that have matches.
        double hoped = Math.min(1, share * origin.table().rows() / relation.rows());
        SampleFilter filter = SampleFilter.of(selection, evaluator);
        RowSample sample = origin.table().sample(filter.columns().set(origin.column()));
        if (sample == null) {
            return new Coverage(hoped, distinct);
        }
        int[] passing = filter.passing(sample, 0, sample.size());
        SampleFilter inside = new SampleFilter(origin.table(), evaluator);
        inside.add(new Condition.In(column, within), columns);
        return new Coverage((inside.retain(sample, passing, passing.length) + hoped) / (passing.length + 1), distinct);
    }

    private static Point end(ColumnStatistics statistics, int bound) {
        return Objects.requireNonNull(Point.of(statistics.histogram().get(bound)));
    }
}
