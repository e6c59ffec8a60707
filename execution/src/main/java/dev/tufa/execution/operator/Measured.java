package dev.tufa.execution.operator;

import dev.tufa.execution.runtime.Consumer;
import dev.tufa.execution.runtime.Context;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.execution.runtime.Profile;
import dev.tufa.execution.runtime.Sink;
import org.jspecify.annotations.Nullable;

/**
 * Records the rows and time of a plan node. Rows are pushed, so the time that a node's consumer takes is moved from the
 * node's account to the consumer's.
 *
 * @param countsRows false if a fused loop counts them
 */
public record Measured(Operator inner, int nodeId, boolean countsRows) implements Operator {
    @Override
    public void run(Context context, Consumer consumer) {
        Profile.Cell cell = context.cell(nodeId);
        boolean timed = context.options().timed();
        Consumer timing = timed ? lane -> timed(consumer.open(lane), cell, context.charged()) : consumer;
        Context charging = timed ? context.charging(cell) : context;
        if (!countsRows) {
            inner.run(charging, timing);
            return;
        }
        cell.starts.increment();
        inner.run(charging, lane -> {
            Sink sink = timing.open(lane);
            return batch -> {
                cell.rows.add(batch.size);
                sink.accept(batch);
            };
        });
        cell.completions.increment();
    }

    private static Sink timed(Sink sink, Profile.Cell producer, Profile.@Nullable Cell consumer) {
        return batch -> {
            long start = System.nanoTime();
            try {
                sink.accept(batch);
            } finally {
                long nanos = System.nanoTime() - start;
                producer.nanos.add(-nanos);
                if (consumer != null) {
                    consumer.nanos.add(nanos);
                }
            }
        };
    }
}
