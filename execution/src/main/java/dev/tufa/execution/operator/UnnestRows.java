package dev.tufa.execution.operator;

import dev.tufa.execution.runtime.Batches;
import dev.tufa.execution.runtime.ConstantValues;
import dev.tufa.execution.runtime.Consumer;
import dev.tufa.execution.runtime.Context;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.execution.runtime.Sink;
import dev.tufa.spi.Evaluator;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.jspecify.annotations.Nullable;

/** Repeats each row once for each value of some set-returning calls, which advance in step. */
public record UnnestRows(Operator input, List<RexCall> calls, boolean ordinality) implements Operator {
    @Override
    public void run(Context context, Consumer consumer) {
        input.run(context, lane -> new Expander(context, consumer.open(lane)));
    }

    private final class Expander implements Sink {
        private final Context context;
        private final Sink sink;
        private final List<Evaluator.RowFunction> functions = new ArrayList<>();
        private final int[] usedColumns =
                RelOptUtil.InputFinder.bits(List.copyOf(calls), null).toArray();
        private final int[] inputRows = new int[Batch.MAX_ROWS];
        private final Batch values;

        Expander(Context context, Sink sink) {
            this.context = context;
            this.sink = sink;
            List<Layout> layouts = new ArrayList<>();
            for (RexCall call : calls) {
                functions.add(ConstantValues.interpret(call, context));
                layouts.add(Layout.of(call.getType()));
            }
            if (ordinality) {
                layouts.add(Layout.LONG);
            }
            values = Batch.allocate(layouts, Batch.MAX_ROWS);
        }

        @Override
        public void accept(Batch batch) {
            @Nullable Object[] boxed = new Object[batch.columns.length];
            Iterator<?>[] sets = new Iterator<?>[functions.size()];
            for (int row = 0; row < batch.size; row++) {
                for (int column : usedColumns) {
                    boxed[column] = batch.columns[column].get(row);
                }
                for (int i = 0; i < sets.length; i++) {
                    Object set = functions.get(i).apply(boxed);
                    sets[i] = set == null ? Collections.emptyIterator() : (Iterator<?>) set;
                }
                for (long position = 1; anyHasNext(sets); position++) {
                    for (int i = 0; i < sets.length; i++) {
                        values.columns[i].set(values.size, sets[i].hasNext() ? sets[i].next() : null);
                    }
                    if (ordinality) {
                        values.columns[sets.length].longs[values.size] = position;
                    }
                    inputRows[values.size++] = row;
                    if (values.size == Batch.MAX_ROWS) {
                        flush(batch);
                    }
                }
            }
            if (values.size > 0) {
                flush(batch);
            }
        }

        private void flush(Batch batch) {
            context.checkCancelled();
            Batch repeated = Batches.like(batch, values.size);
            Batches.gather(batch, inputRows, 0, values.size, repeated);
            sink.accept(Batches.concat(repeated.columns, values.columns, values.size));
            values.reset();
        }
    }

    private static boolean anyHasNext(Iterator<?>[] sets) {
        for (Iterator<?> set : sets) {
            if (set.hasNext()) {
                return true;
            }
        }
        return false;
    }
}
