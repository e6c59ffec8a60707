package dev.tufa.execution.operator;

import dev.tufa.execution.runtime.Batches;
import dev.tufa.execution.runtime.Consumer;
import dev.tufa.execution.runtime.Context;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.execution.runtime.Sink;
import dev.tufa.execution.runtime.Slot;
import dev.tufa.spi.data.Batch;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * Runs a correlated subplan once for each input row, and joins the two.
 *
 * @param keepsUnmatched whether a row with no inner rows is kept, with nulls
 */
public record ApplyToRows(
        Operator input, Operator inner, List<RelDataType> innerTypes, CorrelationId variable, boolean keepsUnmatched)
        implements Operator {
    @Override
    public void run(Context context, Consumer consumer) {
        input.run(context, lane -> {
            Sink sink = consumer.open(lane);
            Context serial = context.serial();
            return batch -> {
                for (int row = 0; row < batch.size; row++) {
                    apply(serial, batch, row, sink);
                }
            };
        });
    }

    private void apply(Context context, Batch batch, int row, Sink sink) {
        context.checkCancelled();
        @Nullable Object[] boxed = new Object[batch.columns.length];
        Arrays.setAll(boxed, column -> batch.columns[column].get(row));
        boolean[] matched = {false};
        Sink join = matches -> {
            matched[0] = true;
            int[] copies = new int[matches.size];
            Arrays.fill(copies, row);
            Batch outer = Batches.like(batch, matches.size);
            Batches.gather(batch, copies, 0, matches.size, outer);
            sink.accept(Batches.concat(outer.columns, matches.columns, matches.size));
        };
        inner.run(context.with(Slot.of(variable), boxed), lane -> join);
        if (keepsUnmatched && !matched[0]) {
            join.accept(new Batch(Batches.nulls(innerTypes, 1), 1));
        }
    }
}
