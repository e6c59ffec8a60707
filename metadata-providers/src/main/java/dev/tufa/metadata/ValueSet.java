package dev.tufa.metadata;

import com.google.common.collect.BoundType;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.util.List;
import org.apache.calcite.sql.SqlKind;

/** The values of a column that pass a condition. */
record ValueSet(RangeSet<Point> ranges, boolean hasNull) {
    static final ValueSet ALL = new ValueSet(ImmutableRangeSet.of(Range.all()), true);
    static final ValueSet NOT_NULL = new ValueSet(ALL.ranges, false);
    static final ValueSet ONLY_NULL = new ValueSet(ImmutableRangeSet.of(), true);

    static ValueSet comparing(SqlKind comparison, Point point) {
        RangeSet<Point> ranges = switch (comparison) {
            case LESS_THAN -> ImmutableRangeSet.of(Range.lessThan(point));
            case LESS_THAN_OR_EQUAL -> ImmutableRangeSet.of(Range.atMost(point));
            case GREATER_THAN -> ImmutableRangeSet.of(Range.greaterThan(point));
            case GREATER_THAN_OR_EQUAL -> ImmutableRangeSet.of(Range.atLeast(point));
            case NOT_EQUALS, IS_DISTINCT_FROM ->
                ImmutableRangeSet.of(Range.singleton(point)).complement();
            default -> ImmutableRangeSet.of(Range.singleton(point));
        };
        return new ValueSet(ranges, comparison == SqlKind.IS_DISTINCT_FROM);
    }

    ValueSet and(ValueSet other) {
        if (this == ALL) {
            return other;
        }
        boolean shorter = size() <= other.size();
        RangeSet<Point> both = TreeRangeSet.create();
        for (Range<Point> range : (shorter ? this : other).ranges.asRanges()) {
            (shorter ? other : this).ranges.subRangeSet(range).asRanges().forEach(both::add);
        }
        return new ValueSet(both, hasNull && other.hasNull);
    }

    int size() {
        return ranges.asRanges().size();
    }

    static ValueSet anyOf(List<ValueSet> sets) {
        RangeSet<Point> any = TreeRangeSet.create();
        boolean hasNull = false;
        for (ValueSet set : sets) {
            any.addAll(set.ranges);
            hasNull |= set.hasNull;
        }
        return new ValueSet(any, hasNull);
    }

    /** The values that this set lacks, with null or without. */
    ValueSet others(boolean withNull) {
        return new ValueSet(ranges.complement(), withNull);
    }

    boolean hasEveryValue() {
        return ranges.encloses(Range.all());
    }

    static boolean isSingle(Range<Point> range) {
        return range.hasLowerBound()
                && range.hasUpperBound()
                && range.lowerEndpoint().equals(range.upperEndpoint());
    }

    static double least(Range<Point> range) {
        if (!range.hasLowerBound()) {
            return Double.NEGATIVE_INFINITY;
        }
        double bound = range.lowerEndpoint().number();
        return range.lowerBoundType() == BoundType.CLOSED ? bound : Math.nextUp(bound);
    }

    static double greatest(Range<Point> range) {
        if (!range.hasUpperBound()) {
            return Double.POSITIVE_INFINITY;
        }
        double bound = range.upperEndpoint().number();
        return range.upperBoundType() == BoundType.CLOSED ? bound : Math.nextDown(bound);
    }
}
