package dev.tufa.execution.storage;

import dev.tufa.execution.segment.ObjectColumn;
import dev.tufa.execution.segment.Segment;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import java.util.ArrayList;
import java.util.List;

/** Gathers one thread's batches into segments, and refuses a null in a NOT NULL column. */
final class SegmentBuilder {
    private final SegmentEncoder encoder;
    private final Batch buffer;
    private final List<Segment> segments = new ArrayList<>();
    private int capacity;
    private long bufferedBytes;
    private long rowsSeen;

    SegmentBuilder(SegmentEncoder encoder) {
        this.encoder = encoder;
        buffer = Batch.allocate(Batch.layouts(encoder.definition().rowType()), 0);
    }

    /** Adds rows to the end of a batch that has room for them. */
    static void copy(Batch source, int from, int count, Batch target) {
        for (int i = 0; i < target.columns.length; i++) {
            target.columns[i].copy(source.columns[i], from, target.size, count);
        }
        target.size += count;
    }

    void append(Batch batch) {
        checkNotNull(batch);
        rowsSeen += batch.size;
        for (int from = 0; from < batch.size; ) {
            int count = Math.min(batch.size - from, Segment.MAX_ROWS - buffer.size);
            makeRoom(buffer.size + count);
            copy(batch, from, count, buffer);
            bufferedBytes += objectBytes(buffer.size - count);
            from += count;
            if (buffer.size == Segment.MAX_ROWS || bufferedBytes > 4 * SegmentEncoder.MAX_SEGMENT_BYTES) {
                seal();
            }
        }
    }

    /** The segments of the rows added since the last call. */
    List<Segment> finish() {
        seal();
        List<Segment> finished = List.copyOf(segments);
        segments.clear();
        rowsSeen = 0;
        return finished;
    }

    private void checkNotNull(Batch batch) {
        TableDefinition table = encoder.definition();
        int firstRow = batch.size;
        int culprit = -1;
        for (int column = 0; column < batch.columns.length; column++) {
            boolean[] nulls = batch.columns[column].nulls;
            if (nulls != null && !table.type(column).isNullable()) {
                for (int row = 0; row < firstRow; row++) {
                    if (nulls[row]) {
                        firstRow = row;
                        culprit = column;
                    }
                }
            }
        }
        if (culprit >= 0) {
            throw new RowRejected(
                    rowsSeen + firstRow,
                    SqlState.NOT_NULL_VIOLATION,
                    "null value in column \"%s\" of relation \"%s\" violates not-null constraint"
                            .formatted(table.columnName(culprit), table.name()));
        }
    }

    private void makeRoom(int rows) {
        if (rows > capacity) {
            capacity = Math.min(Math.max(rows, capacity * 4), Segment.MAX_ROWS);
            for (Vector column : buffer.columns) {
                column.resize(capacity);
            }
        }
    }

    private long objectBytes(int from) {
        long bytes = 0;
        for (Vector column : buffer.columns) {
            for (int row = from; column.layout == Layout.OBJECT && row < buffer.size; row++) {
                bytes += column.isNull(row) ? 0 : ObjectColumn.estimateBytes(column.objects[row]);
            }
        }
        return bytes;
    }

    private void seal() {
        if (buffer.size > 0) {
            segments.add(encoder.encode(buffer));
            buffer.reset();
            bufferedBytes = 0;
        }
    }
}
