package dev.tufa.execution.storage;

import dev.tufa.execution.scan.SegmentScanner;
import dev.tufa.execution.segment.Segment;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.table.ColumnFilter;
import dev.tufa.spi.table.Scanner;
import dev.tufa.spi.table.Split;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.calcite.util.ImmutableIntList;
import org.jspecify.annotations.Nullable;

/** A table's segments in order. A row's position counts from the table's first row, and no merge changes it. */
final class SegmentList {
    private final List<Layout> layouts;
    private final List<Segment> segments;
    private final long[] starts;

    SegmentList(List<Layout> layouts, List<Segment> segments) {
        this.layouts = layouts;
        this.segments = List.copyOf(segments);
        starts = new long[segments.size() + 1];
        for (int i = 0; i < segments.size(); i++) {
            starts[i + 1] = starts[i] + segments.get(i).rows();
        }
    }

    List<Layout> layouts() {
        return layouts;
    }

    List<Segment> segments() {
        return segments;
    }

    long rows() {
        return starts[segments.size()];
    }

    Scanner scan(List<Integer> columns, List<ColumnFilter> filters) {
        return new SegmentScanner(segments::get, layouts, rows(), columns, filters);
    }

    @Nullable
    Object get(long position, int column) {
        int segment = segmentAt(position);
        return segments.get(segment).column(column).get((int) (position - starts[segment]));
    }

    void forEachBatch(Consumer<Batch> sink) {
        visitFrom(0, ImmutableIntList.identity(layouts.size()), batch -> {
            sink.accept(batch);
            return true;
        });
    }

    /** Shows a visitor the rows from a position on until it returns false, and returns whether it saw them all. */
    boolean visitFrom(long position, List<Integer> columns, Predicate<Batch> visitor) {
        Scanner scanner = new SegmentScanner(segments::get, layouts, rows() - position, columns, List.of());
        for (int i = segmentAt(position); i < segments.size(); i++) {
            scanner.open(new Split(
                    i, (int) Math.max(position - starts[i], 0), segments.get(i).rows()));
            for (Batch batch = scanner.next(); batch != null; batch = scanner.next()) {
                if (!visitor.test(batch)) {
                    return false;
                }
            }
        }
        return true;
    }

    private int segmentAt(long position) {
        int found = Arrays.binarySearch(starts, position);
        return found >= 0 ? found : -found - 2;
    }
}
