package dev.tufa.execution.scan;

import dev.tufa.execution.runtime.Batches;
import dev.tufa.execution.segment.DecodeTarget;
import dev.tufa.execution.segment.Segment;
import dev.tufa.execution.segment.Selection;
import dev.tufa.execution.segment.Utf8Column;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import dev.tufa.spi.table.ColumnFilter;
import dev.tufa.spi.table.RowScreen;
import dev.tufa.spi.table.Scanner;
import dev.tufa.spi.table.Split;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Filters a segment's encoded rows until a batch's worth have passed, and only then decodes the wanted columns. */
public final class SegmentScanner implements Scanner {
    /** The rows that kernels take at once: enough to hide their calls, and few enough for the first-level cache. */
    static final int CHUNK_ROWS = 2048;

    /** A screen that passes more than one row in this many costs more than the decoding that it spares. */
    private static final int ROWS_PER_SCREENED_ROW = 2;

    private final IntFunction<Segment> segments;
    private final int[] columns;
    private final DecodeTarget[] targets;
    private final Batch batch;
    private final FilterChain filters;
    private final Selection selection = new Selection();

    /** The rows {@code passed[passedFrom..passedTo)} have passed the filters and are yet to be returned. */
    private final int[] passed;

    private int passedFrom;
    private int passedTo;
    private @Nullable Segment segment;
    private int position;
    private int end;

    /** Zero until a row of the segment has passed, as its columns may not have been read. */
    private int batchRows;

    private @Nullable RowScreen screen;
    private int[] screened = {};

    /** Whether the screen has so far paid in this segment. */
    private boolean screening;

    /**
     * @param segments the segment of each split's part
     * @param layouts the layouts of all the table's columns
     * @param maxRows a bound on the rows of a segment, which keeps the scan of a tiny table small
     */
    public SegmentScanner(
            IntFunction<Segment> segments,
            List<Layout> layouts,
            long maxRows,
            List<Integer> columns,
            List<ColumnFilter> filters) {
        this.segments = segments;
        this.columns = new int[columns.size()];
        targets = new DecodeTarget[columns.size()];
        batch = new Batch(new Vector[columns.size()], 0);
        for (int i = 0; i < targets.length; i++) {
            this.columns[i] = columns.get(i);
            targets[i] = new DecodeTarget(layouts.get(columns.get(i)), (int) Math.min(maxRows, Batch.MAX_ROWS));
            batch.columns[i] = targets[i].vector();
        }
        this.filters = new FilterChain(filters);
        passed = new int[filters.isEmpty() ? 0 : (int) Math.min(maxRows, Batch.MAX_ROWS + CHUNK_ROWS)];
    }

    @Override
    public void open(Split split) {
        Segment opened = segments.apply(split.part());
        segment = filters.bind(opened) ? opened : null;
        position = split.from();
        end = split.to();
        batchRows = 0;
        passedFrom = 0;
        passedTo = 0;
    }

    @Override
    public void screen(RowScreen offered) {
        screen = offered;
    }

    @Override
    public @Nullable Batch next() {
        Segment source = segment;
        while (source != null && selectNext(source)) {
            if (!screening || applyScreen(source)) {
                decode(source, any -> true);
                return batch;
            }
        }
        return null;
    }

    /** Selects the next rows that pass the filters, or returns false if there are none. */
    private boolean selectNext(Segment source) {
        if (passedFrom == passedTo && filters.passesAll()) {
            int from = position;
            position = from + fitting(source, end - from);
            return select(Segment.ALL_ROWS, from, position - from);
        }
        if (passedTo - passedFrom < Batch.MAX_ROWS) {
            refill();
        }
        int from = passedFrom;
        passedFrom = from + fitting(source, passedTo - from);
        return select(passed, from, passedFrom - from);
    }

    /** How many of the rows go in one batch. */
    private int fitting(Segment source, int rows) {
        if (batchRows == 0 && rows > 0) {
            long bytes = 0;
            screening = false;
            for (int i = 0; i < columns.length; i++) {
                if (source.column(columns[i]) instanceof Utf8Column text) {
                    bytes += text.data().length;
                    // Only plain text is dear to decode.
                    screening |= screen != null && !screen.reads(i) && source.rows() > Batch.MAX_ROWS;
                }
            }
            batchRows = Batches.rowsThatFit(bytes / source.rows());
        }
        return Math.min(rows, batchRows);
    }

    private void refill() {
        passedTo = Kernel.ALL.select(passed, passedFrom, passedTo, passed, 0);
        passedFrom = 0;
        while (passedTo < Batch.MAX_ROWS && position < end && !(filters.passesAll() && passedTo > 0)) {
            int from = position;
            position = Math.min(end, from + CHUNK_ROWS);
            passedTo = filters.select(from, position, passed, passedTo);
        }
    }

    private boolean select(int[] rows, int from, int count) {
        if (count > 0) {
            selection.set(rows, from, count);
            batch.size = count;
        }
        return count > 0;
    }

    /** Narrows the selection, and returns whether any row is left. */
    private boolean applyScreen(Segment source) {
        RowScreen test = Objects.requireNonNull(screen);
        decode(source, test::reads);
        screened = screened.length == 0 ? new int[Batch.MAX_ROWS] : screened;
        int count = test.select(batch, screened);
        screening = count * ROWS_PER_SCREENED_ROW <= batch.size;
        for (int i = 0; i < count; i++) {
            screened[i] = selection.row(screened[i]);
        }
        return select(screened, 0, count);
    }

    private void decode(Segment source, IntPredicate wanted) {
        for (int i = 0; i < columns.length; i++) {
            if (wanted.test(i)) {
                source.column(columns[i]).read(selection, targets[i]);
            }
        }
    }
}
