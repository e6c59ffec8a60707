package dev.tufa.execution.codegen;

import dev.tufa.execution.runtime.Context;
import dev.tufa.execution.runtime.Profile;
import dev.tufa.execution.runtime.Sink;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * A generated loop as plain data. Its source holds no value of the query, so queries of one shape share one compiled
 * class, and no text of a user's becomes code.
 *
 * @param inputs the columns that the loop reads
 * @param constants how to get each value that the loop reads
 * @param counters for each row counter, the plan nodes that it counts for
 * @param origins the output's columns; none if the loop passes no rows on
 */
public record Fragment(
        String source,
        List<Input> inputs,
        List<Function<Context, @Nullable Object>> constants,
        List<List<Integer>> counters,
        List<RelDataType> outputTypes,
        List<Output.Origin> origins,
        List<Layout> computed) {

    /** A column of the input batch, which is source 0, or of a join's build side. */
    record Input(int source, int column) {}

    /** A fragment with its compiled code and the constants of one run. */
    public final class Bound {
        private final Context context;
        private final Kernel kernel;
        private final @Nullable Object[] values = new Object[constants.size()];
        private final List<Profile.Cell[]> cells = new ArrayList<>();

        private Bound(Context context, Kernel kernel) {
            this.context = context;
            this.kernel = kernel;
            for (int i = 0; i < values.length; i++) {
                try {
                    values[i] = constants.get(i).apply(context);
                } catch (TufaException error) {
                    values[i] = new Frame.Failed(error);
                }
            }
            counters.forEach(
                    nodes -> cells.add(nodes.stream().map(context::cell).toArray(Profile.Cell[]::new)));
        }

        /**
         * Makes the frame of one lane.
         *
         * @param attachments what the steps asked for, in their order
         * @param joined the batches that the steps added as sources, in their order
         */
        public Frame open(List<?> attachments, List<Batch> joined, @Nullable Sink sink) {
            Batch[] sources = new Batch[joined.size() + 1];
            for (int i = 0; i < joined.size(); i++) {
                sources[i + 1] = joined.get(i);
            }
            Output output = sink == null ? null : new Output(origins, computed, sources.length, sink);
            return new Frame(context, kernel, inputs, values, cells, attachments, sources, output);
        }
    }

    public Bound bind(Context context, KernelCache kernels) {
        return new Bound(context, kernels.get(source));
    }
}
