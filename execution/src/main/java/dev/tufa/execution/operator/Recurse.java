package dev.tufa.execution.operator;

import dev.tufa.execution.aggregate.SeenRows;
import dev.tufa.execution.runtime.Consumer;
import dev.tufa.execution.runtime.Context;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.execution.runtime.PerLane;
import dev.tufa.execution.runtime.Reservation;
import dev.tufa.execution.runtime.Rows;
import dev.tufa.execution.runtime.Sink;
import dev.tufa.execution.runtime.Slot;
import dev.tufa.spi.data.Batch;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** A recursive query. Each round is passed on before the next starts, so a LIMIT ends an endless recursion. */
public record Recurse(Operator seed, Operator step, List<RelDataType> types, boolean all, Slot<Operator> workTable)
        implements Operator {
    @Override
    public void run(Context context, Consumer consumer) {
        Rows previous = Rows.spilling(context, types, Shuffle.BUFFER_SHARE);
        PerLane<Sink> sinks = context.perLane(consumer::open);
        try (Reservation memory = context.reserve("a recursive query")) {
            SeenRows seen = all ? null : new SeenRows(types, memory);
            seed.run(context, keepNew(previous, seen));
            while (previous.count() > 0) {
                previous.run(context, sinks::get);
                try (Rows finished = previous) {
                    previous = Rows.spilling(context, types, Shuffle.BUFFER_SHARE);
                    step.run(context.with(workTable, finished), keepNew(previous, seen));
                }
            }
        } finally {
            previous.close();
        }
    }

    private static Consumer keepNew(Rows round, @Nullable SeenRows seen) {
        if (seen == null) {
            return round;
        }
        return lane -> {
            Sink sink = round.open(lane);
            return batch -> {
                Batch fresh = seen.add(batch);
                if (fresh.size > 0) {
                    sink.accept(fresh);
                }
            };
        };
    }
}
