package dev.tufa.execution.sort;

import dev.tufa.execution.runtime.Batches;
import dev.tufa.execution.runtime.Consumer;
import dev.tufa.execution.runtime.Context;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.execution.runtime.PerLane;
import dev.tufa.execution.runtime.Reservation;
import dev.tufa.execution.runtime.Rows;
import dev.tufa.execution.runtime.Sink;
import dev.tufa.spi.data.Batch;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;

/** Rows in memory, with their order. */
public record SortedRows(Batch rows, int[] order) implements Operator {
    private static final int ROWS_PER_MORSEL = 16 * Batch.MAX_ROWS;

    public static SortedRows of(
            Context context, Operator input, List<RelDataType> types, RowOrder order, Reservation memory) {
        try (Rows collected = Rows.inMemory(context, types, "a sort")) {
            input.run(context, collected);
            Batch rows = collected.flatten(0, memory);
            memory.grow((long) rows.size * RowSorter.BYTES_PER_ROW);
            return new SortedRows(rows, context.timed(own -> RowSorter.sort(rows, order, own)));
        }
    }

    /** Lanes gather in parallel; a consumer that needs the order follows the morsels' numbers. */
    @Override
    public void run(Context context, Consumer consumer) {
        PerLane<Sink> sinks = context.perLane(consumer::open);
        context.forEachMorsel((rows.size + ROWS_PER_MORSEL - 1) / ROWS_PER_MORSEL, (lane, morsel) -> {
            Batch batch = Batches.like(rows, Math.min(rows.size, Batch.MAX_ROWS));
            int end = (int) Math.min(rows.size, (morsel + 1L) * ROWS_PER_MORSEL);
            for (int from = morsel * ROWS_PER_MORSEL; from < end; from += Batch.MAX_ROWS) {
                Batches.gather(rows, order, from, Math.min(Batch.MAX_ROWS, end - from), batch);
                sinks.get(lane).accept(batch);
            }
        });
    }
}
