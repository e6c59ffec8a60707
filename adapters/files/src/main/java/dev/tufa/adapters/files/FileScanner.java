package dev.tufa.adapters.files;

import com.google.common.collect.Maps;
import dev.tufa.execution.scan.SegmentScanner;
import dev.tufa.execution.segment.Column;
import dev.tufa.execution.segment.ColumnCache;
import dev.tufa.execution.segment.Segment;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.table.ColumnFilter;
import dev.tufa.spi.table.RowScreen;
import dev.tufa.spi.table.Scanner;
import dev.tufa.spi.table.Split;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Scans the segments of a table of files, and has the run that each belongs to decoded when it gets there. */
final class FileScanner implements Scanner {
    private static final int RUNS_AHEAD = Runtime.getRuntime().availableProcessors();

    private final FileTable table;
    private final List<Integer> needed;
    private final RunFilter wanted;
    private final Scanner segments;
    private int run = -1;

    /** The run's columns, held here in case the cache lets go of them; null if the run is skipped. */
    private @Nullable Map<Integer, List<Column>> decoded;

    private int part = -1;
    private Segment segment = new Segment(0, List.of());

    FileScanner(FileTable table, List<Integer> columns, List<ColumnFilter> filters) {
        this.table = table;
        needed = Stream.concat(filters.stream().flatMap(filter -> filter.columns().stream()), columns.stream())
                .distinct()
                .toList();
        table.runs().stream().limit(1).forEach(first -> needed.forEach(first::checkReadable));
        wanted = new RunFilter(table, filters);
        segments = new SegmentScanner(
                number -> segment, Batch.layouts(table.rowType()), table.rowCount(), columns, filters);
    }

    @Override
    public void open(Split split) {
        FileTable.Piece piece = table.piece(split.part());
        if (piece.run() != run) {
            DecodedRun next = table.runs().get(piece.run());
            decoded = !wanted.test(next) ? null : next.isColumnar() ? decode(piece.run()) : next.parse(needed);
            run = piece.run();
        }
        if (decoded == null) {
            return;
        }
        if (split.part() != part) {
            List<Column> columns =
                    new ArrayList<>(Collections.nCopies(table.rowType().getFieldCount(), Pieces.UNREAD));
            decoded.forEach((column, pieces) -> columns.set(column, pieces.get(piece.number())));
            segment = new Segment(piece.rows(), columns);
            part = split.part();
        }
        segments.open(split);
    }

    /** Threads that meet in a run share out its columns. One that would have to wait starts on the next runs. */
    private Map<Integer, List<Column>> decode(int number) {
        List<DecodedRun> runs = table.runs();
        Map<Integer, CompletableFuture<List<Column>>> started = new LinkedHashMap<>();
        needed.forEach(column -> started.put(column, runs.get(number).start(column)));
        for (DecodedRun later : runs.subList(number + 1, Math.min(runs.size(), number + 1 + RUNS_AHEAD))) {
            for (int column : needed) {
                if (!started.values().stream().allMatch(CompletableFuture::isDone) && wanted.test(later)) {
                    // A failure there is met again by the thread that scans that run.
                    var unused = later.start(column);
                }
            }
        }
        return new LinkedHashMap<>(Maps.transformValues(started, ColumnCache::await));
    }

    @Override
    public void screen(RowScreen screen) {
        segments.screen(screen);
    }

    @Override
    public @Nullable Batch next() {
        return decoded == null ? null : segments.next();
    }
}
