package dev.tufa.execution.window;

import dev.tufa.execution.runtime.Batches;
import dev.tufa.execution.runtime.Consumer;
import dev.tufa.execution.runtime.Context;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.execution.runtime.PerLane;
import dev.tufa.execution.runtime.Reservation;
import dev.tufa.execution.runtime.Sink;
import dev.tufa.execution.runtime.Spilling;
import dev.tufa.execution.sort.RowOrder;
import dev.tufa.execution.sort.SortedRows;
import dev.tufa.spi.data.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.type.RelDataType;

/**
 * Appends the values of window calls that share one partitioning and order. It sorts its input, and lanes then take
 * ranges of whole partitions. If memory runs out, the input is split on disk by its partition keys.
 */
public record WindowRows(Operator input, List<RelDataType> types, List<Window.Group> groups) implements Operator {
    private static final int ROWS_PER_RANGE = 8 * Batch.MAX_ROWS;

    /** While a range is computed, each row has its peers, its frame and running totals, and a value for each call. */
    private static final int WORKING_BYTES_PER_ROW = 48;

    /** Sorted rows, and where each range of them starts; the last number is their count. */
    private record Ranges(SortedRows sorted, List<Integer> starts) {}

    @Override
    public void run(Context context, Consumer consumer) {
        run(context, input, consumer, 0);
    }

    private void run(Context context, Operator rows, Consumer consumer, int depth) {
        List<Integer> keys = groups.get(0).keys.asList();
        try (Reservation memory = context.reserve("a window")) {
            Supplier<Ranges> attempt = () -> sort(context, rows, memory);
            Ranges ranges =
                    keys.isEmpty() || depth == Spilling.MAX_DEPTH ? attempt.get() : context.tryInMemory(rows, attempt);
            if (ranges != null) {
                emit(context, ranges, consumer);
                return;
            }
        }
        Spilling.forEachPartition(
                context,
                List.of(new Spilling.Input(rows, types, keys)),
                depth,
                parts -> run(context, parts.get(0), consumer, depth + 1));
    }

    private Ranges sort(Context context, Operator rows, Reservation memory) {
        Window.Group window = groups.get(0);
        List<RelFieldCollation> keys = new ArrayList<>();
        window.keys.forEach(key -> keys.add(new RelFieldCollation(key)));
        RowOrder partitions = RowOrder.of(keys, types);
        keys.addAll(window.orderKeys.getFieldCollations());
        SortedRows sorted = SortedRows.of(context, rows, types, RowOrder.of(keys, types), memory);

        Batch all = sorted.rows();
        List<Integer> starts = new ArrayList<>(List.of(0));
        long longest = 0;
        for (int start = 0; start < all.size; start = starts.get(starts.size() - 1)) {
            int last = start + Math.min(ROWS_PER_RANGE, all.size - start) - 1;
            int end = Peers.firstWhere(
                    last,
                    all.size,
                    row -> partitions.compare(all, sorted.order()[last], all, sorted.order()[row]) != 0);
            starts.add(end);
            longest = Math.max(longest, end - start);
        }
        long calls = groups.stream().mapToLong(group -> group.aggCalls.size()).sum();
        memory.grow(Math.min(all.size, longest * context.threads()) * (WORKING_BYTES_PER_ROW + calls * Long.BYTES));
        return new Ranges(sorted, starts);
    }

    private void emit(Context context, Ranges ranges, Consumer consumer) {
        SortedRows sorted = ranges.sorted();
        PerLane<Sink> sinks = context.perLane(consumer::open);
        context.forEachMorsel(ranges.starts().size() - 1, (lane, range) -> {
            int start = ranges.starts().get(range);
            Batch values = new WindowEvaluator(
                            context, sorted, types, start, ranges.starts().get(range + 1))
                    .evaluate(groups);
            Batch rows = Batches.like(sorted.rows(), Math.min(values.size, Batch.MAX_ROWS));
            for (int from = 0; from < values.size; from += Batch.MAX_ROWS) {
                int count = Math.min(Batch.MAX_ROWS, values.size - from);
                context.checkCancelled();
                Batches.gather(sorted.rows(), sorted.order(), start + from, count, rows);
                sinks.get(lane).accept(Batches.concat(rows.columns, Batches.slice(values, from, count).columns, count));
            }
        });
    }
}
