package dev.tufa.execution.aggregate;

import com.google.common.base.Suppliers;
import dev.tufa.execution.codegen.Fragment;
import dev.tufa.execution.runtime.Consumer;
import dev.tufa.execution.runtime.Context;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.execution.runtime.PerLane;
import dev.tufa.execution.runtime.Reservation;
import dev.tufa.execution.runtime.Sink;
import dev.tufa.execution.runtime.Spilling;
import dev.tufa.spi.data.Vector;
import java.util.List;
import java.util.function.Supplier;

/**
 * Groups rows in any order. Each lane fills a table of its own. If memory runs out, the input is split on disk.
 *
 * @param sortsFirst see {@link Grouping#gainsFromSorting}
 */
public record HashAggregation(Operator input, Grouping grouping, double expectedGroups, boolean sortsFirst)
        implements Operator {
    @Override
    public void run(Context context, Consumer consumer) {
        aggregate(context, input, consumer, 0);
    }

    private void aggregate(Context context, Operator rows, Consumer consumer, int depth) {
        try (Reservation memory = context.reserve("an aggregate")) {
            Operator source = sortsFirst && depth == 0 ? grouping.sorted(rows) : rows;
            Supplier<List<GroupRun>> attempt =
                    () -> grouping.merge(context, fill(context, source, memory, depth == 0 ? expectedGroups : 0));
            List<GroupRun> groups = grouping.hasKeys() && depth < Spilling.MAX_DEPTH
                    ? context.tryInMemory(rows, attempt)
                    : attempt.get();
            if (groups != null) {
                grouping.emit(context, groups, consumer);
                return;
            }
        }
        Spilling.forEachPartition(
                context,
                List.of(grouping.byKeys(rows)),
                depth,
                parts -> aggregate(context, parts.get(0), consumer, depth + 1));
    }

    private List<GroupTable> fill(Context context, Operator rows, Reservation memory, double expected) {
        Supplier<List<Fragment.Bound>> updates = Suppliers.memoize(() -> grouping.bind(context));
        PerLane<GroupTable> tables = context.perLane(lane -> grouping.newTable(context, expected, memory));
        rows.run(context, lane -> Sink.lazily(() -> grouping.updater(tables.get(lane), updates.get())));
        if (!grouping.hasKeys()) {
            context.once(lane -> tables.get(lane).locate(new Vector[0], 1, new int[1]));
        }
        return tables.all();
    }
}
