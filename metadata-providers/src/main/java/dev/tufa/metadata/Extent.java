package dev.tufa.metadata;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import dev.tufa.spi.rex.BoxedValues;
import dev.tufa.spi.statistics.ColumnStatistics;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** The range from a column's least value to its greatest, in the units of its type. */
record Extent(Range<Point> range, RelDataType type) {
    static Extent of(ColumnStatistics statistics, RelDataType type) {
        List<Object> bounds = statistics.histogram();
        Point least = Objects.requireNonNull(Point.of(bounds.get(0)));
        Point greatest = Objects.requireNonNull(Point.of(bounds.get(bounds.size() - 1)));
        return new Extent(Range.closed(least, greatest), type);
    }

    /**
     * The part that a column with only these values can fill; all of it if there is none, as statistics may be stale.
     */
    Extent narrowedTo(ValueSet allowed) {
        if (allowed == ValueSet.ALL) {
            return this;
        }
        RangeSet<Point> left = allowed.ranges().subRangeSet(range);
        return left.isEmpty() ? this : new Extent(left.span(), type);
    }

    @Nullable
    Extent span(Extent other) {
        return BoxedValues.sameUnits(type, other.type) ? new Extent(range.span(other.range), type) : null;
    }
}
