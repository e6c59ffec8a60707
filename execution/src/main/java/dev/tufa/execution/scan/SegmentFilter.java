package dev.tufa.execution.scan;

import dev.tufa.execution.segment.Column;
import dev.tufa.execution.segment.LongColumn;
import dev.tufa.execution.segment.NullBits;
import dev.tufa.execution.segment.PackedLongs;
import dev.tufa.execution.segment.Segment;
import dev.tufa.spi.table.ColumnFilter;
import java.util.function.Function;

/** A column filter on one thread: it picks a kernel for each segment, by the segment's encoding and bounds. */
@FunctionalInterface
interface SegmentFilter {
    /** Returns {@link Kernel#ALL} or {@link Kernel#NONE} where the segment's bounds settle the matter. */
    Kernel bind(Segment segment);

    static SegmentFilter of(ColumnFilter filter) {
        int column = filter.column();
        if (filter instanceof ColumnFilter.IsNull) {
            return segment -> NullKernels.isNull(segment.column(column).nulls());
        } else if (filter instanceof ColumnFilter.IsNotNull) {
            return onValues(column, values -> Kernel.ALL);
        } else if (filter instanceof ColumnFilter.OrNull orNull) {
            SegmentFilter inner = of(orNull.filter());
            return segment -> NullKernels.orNull(segment.column(column).nulls(), inner.bind(segment));
        } else if (filter instanceof ColumnFilter.InRanges in) {
            return onValues(column, new RangeFilter(in.ranges())::bind);
        } else if (filter instanceof ColumnFilter.Between between) {
            return onValues(column, new DoubleFilter(between.low(), between.high())::bind);
        } else if (filter instanceof ColumnFilter.JoinKeys join) {
            KeyKernels keys = new KeyKernels(join.keys());
            return onValues(column, values -> keys.bind((LongColumn) values));
        } else if (filter instanceof ColumnFilter.Compare compare) {
            return new CompareFilter(compare);
        }
        return onValues(column, new ValueFilter(filter)::bind);
    }

    static PackedLongs longs(Column column) {
        return ((LongColumn) column).values();
    }

    /** Adds the removal of nulls to kernels that take no notice of them. */
    private static SegmentFilter onValues(int index, Function<Column, Kernel> kernels) {
        return segment -> {
            Column column = segment.column(index);
            NullBits nulls = column.nulls();
            return nulls.all() ? Kernel.NONE : kernels.apply(column).and(NullKernels.isNotNull(nulls));
        };
    }
}
