package dev.tufa.metadata;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import dev.tufa.spi.Evaluator;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import dev.tufa.spi.rex.BoxedValues;
import dev.tufa.spi.statistics.RowSample;
import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * The part of a join column that lies within the far narrower range of the column that it is joined with. A calendar of
 * two centuries joined to five years of sales matches every sale, though few of its days have one, and a filter for
 * one year keeps a fifth of the sales.
 *
 * @param share of the relation's rows, as if its filters had nothing to do with the column
 */
record KeyOverlap(Estimate relation, int key, ValueSet within, double share, Evaluator evaluator) {
    /** Above this share two ranges are as good as equal. */
    private static final double MOSTLY_INSIDE = 0.8;

    /** Fewer sampled rows than this say little of the range of their values. */
    private static final int LEAST_ROWS = 30;

    /** Null if the ranges are unknown, or nearly all of the column lies within the other's. */
    static @Nullable KeyOverlap of(Estimate relation, int key, Estimate other, int otherKey, Evaluator evaluator) {
        Origin origin = relation.origin(key);
        Extent extent = origin == null ? null : other.extent(otherKey);
        if (origin == null
                || extent == null
                || !BoxedValues.sameUnits(origin.type(), extent.type())
                || relation.valueStatistics(key) == null) {
            return null;
        }
        ValueSet within = new ValueSet(ImmutableRangeSet.of(extent.range()), false);
        double share = Selectivity.ofValues(key, within, relation).value();
        return share > MOSTLY_INSIDE * (1 - relation.column(key).nullShare())
                ? null
                : new KeyOverlap(relation, key, within, share, evaluator);
    }

    /** The relation's rows and the column's values within the range. */
    Coverage coverage() {
        ColumnEstimate estimate = relation.column(key);
        double distinct = Math.min(
                estimate.domain(),
                relation.coverage(key, estimate.allowed().and(within)).distinct());
        // Until a sample shows otherwise, a filter is taken to ask for rows that have matches.
        double hoped = Math.min(1, share * estimate.domain() / estimate.distinct());
        Selection selection = relation.selection();
        if (selection == null || selection.tests().isEmpty()) {
            return new Coverage(hoped, distinct);
        }
        SampleFilter filter = SampleFilter.of(selection, evaluator);
        RowSample sample = origin().table().sample(filter.columns().set(origin().column()));
        if (sample == null || !filter.isComplete()) {
            return new Coverage(hoped, distinct);
        }
        int[] inside = inside(sample).clone();
        double passing =
                sample.size() * relation.rows() / Math.max(1, origin().table().rows());
        return new Coverage(
                Math.min(1, (filter.retain(sample, inside, inside.length) + hoped) / (passing + 1)), distinct);
    }

    /** Another column of the same table among the rows within the range: few years go with few days. */
    ColumnEstimate narrow(int column) {
        ColumnEstimate whole = relation.column(column);
        Origin other = relation.origin(column);
        if (other == null
                || other.table() != origin().table()
                || Layout.of(other.type()) != Layout.LONG
                || relation.valueStatistics(column) == null) {
            return whole;
        }
        RowSample sample = other.table().sample(ImmutableBitSet.of(origin().column(), other.column()));
        if (sample == null) {
            return whole;
        }
        Vector values = sample.column(other.column());
        LongSummaryStatistics seen = Arrays.stream(inside(sample))
                .filter(row -> !values.isNull(row))
                .mapToLong(row -> values.longs[row])
                .summaryStatistics();
        if (seen.getCount() < LEAST_ROWS) {
            return whole;
        }
        Range<Point> range = Range.closed(Point.of((double) seen.getMin()), Point.of((double) seen.getMax()));
        ValueSet allowed = whole.allowed().and(new ValueSet(ImmutableRangeSet.of(range), true));
        double domain = relation.coverage(column, allowed).distinct();
        return domain > MOSTLY_INSIDE * whole.domain()
                ? whole
                : new ColumnEstimate(
                        Math.min(whole.distinct(), domain), domain, whole.nullShare(), allowed, whole.source());
    }

    private Origin origin() {
        return Objects.requireNonNull(relation.origin(key));
    }

    private int[] inside(RowSample sample) {
        return origin().table().sampledRowsIn(sample.column(origin().column()), within);
    }
}
