package dev.tufa.execution.storage;

import dev.tufa.execution.scan.SegmentScanner;
import dev.tufa.execution.segment.Column;
import dev.tufa.execution.segment.LongColumn;
import dev.tufa.execution.segment.Segment;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.table.ColumnFilter;
import dev.tufa.spi.table.RowScreen;
import dev.tufa.spi.table.Scanner;
import dev.tufa.spi.table.Split;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Scans parts, whose splits count only live rows. After the table's columns it offers the row id and the serial number.
 * Deleted rows are the nulls of a further column, so a table without any pays nothing for them.
 */
final class PartScanner implements Scanner {
    /** Stands in for the columns that a scan does not read. */
    private static final Column UNREAD = LongColumn.counting(0, 1, Part.NO_ROWS);

    private final TableShape shape;
    private final List<Part> parts;
    private final Pruner pruner;
    private final BitSet needed = new BitSet();
    private final int liveColumn;
    private final Scanner segments;
    private boolean skipping;

    PartScanner(TableShape shape, PartList parts, List<Integer> columns, List<ColumnFilter> filters) {
        this.shape = shape;
        this.parts = parts.all();
        pruner = new Pruner(shape, filters);
        liveColumn = shape.serialColumn() + 1;
        List<ColumnFilter> tests = new ArrayList<>(filters);
        if (parts.storedRows() > parts.liveRows()) {
            tests.add(new ColumnFilter.IsNotNull(liveColumn));
        }
        columns.forEach(needed::set);
        tests.forEach(test -> test.columns().forEach(needed::set));
        List<Layout> layouts = new ArrayList<>(shape.layouts);
        layouts.addAll(List.of(Layout.LONG, Layout.LONG, Layout.LONG));
        segments = new SegmentScanner(this::segment, layouts, parts.storedRows(), columns, tests);
    }

    /** Shows the live rows of some parts to a sink, in order. */
    static void read(TableShape shape, List<Part> parts, List<Integer> columns, Consumer<Batch> sink) {
        PartScanner scanner = new PartScanner(shape, new PartList(shape, parts), columns, List.of());
        for (int part = 0; part < parts.size(); part++) {
            scanner.read(part, sink);
        }
    }

    void read(int part, Consumer<Batch> sink) {
        open(new Split(part, 0, parts.get(part).liveRows()));
        for (Batch batch = next(); batch != null; batch = next()) {
            sink.accept(batch);
        }
    }

    @Override
    public void open(Split split) {
        Part part = parts.get(split.part());
        skipping = pruner.excludes(part.block());
        if (!skipping) {
            segments.open(new Split(split.part(), part.rowOf(split.from()), part.rowOf(split.to())));
        }
    }

    @Override
    public void screen(RowScreen screen) {
        segments.screen(screen);
    }

    @Override
    public @Nullable Batch next() {
        return skipping ? null : segments.next();
    }

    private Segment segment(int index) {
        Part part = parts.get(index);
        Block block = part.block();
        Column[] columns = new Column[liveColumn + 1];
        Arrays.fill(columns, UNREAD);
        for (int column = needed.nextSetBit(0); column >= 0; column = needed.nextSetBit(column + 1)) {
            if (column < shape.width()) {
                columns[column] = block.column(column);
            } else if (column == shape.serialColumn()) {
                columns[column] = block.serialColumn();
            } else {
                BitSet nulls = column == liveColumn ? part.deleted() : Part.NO_ROWS;
                columns[column] = LongColumn.counting(PartList.rowId(index, 0), block.rows(), nulls);
            }
        }
        return new Segment(block.rows(), Arrays.asList(columns));
    }
}
