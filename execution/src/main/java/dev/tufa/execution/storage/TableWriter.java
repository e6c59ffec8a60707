package dev.tufa.execution.storage;

import dev.tufa.execution.segment.Segment;
import dev.tufa.spi.Cancellation;
import dev.tufa.spi.data.Batch;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Adds rows to a snapshot, in the order given. Batches hold all the table's columns, with values of the columns' types.
 * One thread drives it; after a failure, or to give up, just drop it.
 */
public final class TableWriter {
    /** Consecutive rows, and the chunk that they came from. */
    private record Part(List<Segment> segments, @Nullable Chunk source) {}

    private final MemoryTable base;
    private final SegmentEncoder encoder;
    private final SegmentBuilder builder;
    private final List<Part> parts = new ArrayList<>();

    TableWriter(MemoryTable base, SegmentEncoder encoder) {
        this.base = base;
        this.encoder = encoder;
        builder = new SegmentBuilder(encoder);
    }

    public void append(Batch batch) {
        try {
            builder.append(batch);
        } catch (RowRejected e) {
            throw e.toError(null);
        }
    }

    /** Produces and encodes the chunks on several threads. Of several failures, the earliest in the input is thrown. */
    public void appendAll(Iterator<? extends Chunk> chunks, int threads, Cancellation cancellation) {
        parts.add(new Part(builder.finish(), null));
        Supplier<OrderedWork.Worker<Chunk, Part>> workers = () -> {
            SegmentBuilder own = new SegmentBuilder(encoder);
            return chunk -> encode(chunk, own, cancellation);
        };
        parts.addAll(OrderedWork.map(chunks, threads, workers));
    }

    private static Part encode(Chunk chunk, SegmentBuilder builder, Cancellation cancellation) {
        try {
            chunk.writeTo(batch -> {
                cancellation.check();
                builder.append(batch);
            });
        } catch (RowRejected e) {
            throw e.toError(chunk.place(e.row()));
        }
        return new Part(builder.finish(), chunk);
    }

    /** Checks the keys, and returns the snapshot that has the rows. */
    public MemoryTable commit() {
        parts.add(new Part(builder.finish(), null));
        List<Segment> added = new ArrayList<>();
        for (Part part : parts) {
            added.addAll(part.segments());
        }
        try {
            return added.isEmpty() ? base : base.append(added);
        } catch (RowRejected e) {
            throw e.toError(place(e.row()));
        }
    }

    private @Nullable String place(long row) {
        long start = 0;
        for (Part part : parts) {
            long rows = part.segments().stream().mapToLong(Segment::rows).sum();
            if (row < start + rows) {
                return part.source() == null ? null : part.source().place(row - start);
            }
            start += rows;
        }
        return null;
    }
}
