package dev.tufa.execution.storage;

import dev.tufa.execution.segment.Column;
import dev.tufa.execution.segment.DoubleColumn;
import dev.tufa.execution.segment.LongColumn;
import dev.tufa.execution.segment.Segment;
import dev.tufa.spi.table.ColumnFacts;
import java.util.List;

/** Sums up what the segments know of a column. Bounds are known for numbers and times. */
final class SegmentFacts {
    private SegmentFacts() {}

    static ColumnFacts of(List<Segment> segments, int index) {
        boolean nulls = false;
        boolean ascending = true;
        int longParts = 0;
        int doubleParts = 0;
        int parts = 0;
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        double least = Double.NaN;
        double greatest = Double.NEGATIVE_INFINITY;
        for (Segment segment : segments) {
            Column column = segment.column(index);
            nulls |= column.nulls().any();
            if (column.nulls().all()) {
                continue;
            }
            parts++;
            if (column instanceof LongColumn longs) {
                longParts++;
                ascending &= longs.ascending() && longs.values().min() >= max;
                min = Math.min(min, longs.values().min());
                max = Math.max(max, longs.values().max());
            } else if (column instanceof DoubleColumn doubles) {
                doubleParts++;
                least = Double.compare(doubles.min(), least) < 0 ? doubles.min() : least;
                greatest = Math.max(greatest, doubles.max());
            }
        }
        if (parts > 0 && parts == longParts) {
            return new ColumnFacts(min, max, nulls, ascending && !nulls);
        } else if (parts > 0 && parts == doubleParts) {
            return new ColumnFacts(least, greatest, nulls, false);
        }
        return new ColumnFacts(null, null, nulls, false);
    }
}
