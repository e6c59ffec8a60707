package dev.tufa.execution.window;

import dev.tufa.execution.runtime.Context;
import dev.tufa.functions.aggregate.Accumulator;
import dev.tufa.functions.aggregate.Accumulators;
import dev.tufa.spi.data.Vector;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Any aggregate over any frames. A frame that extends the one before it continues that accumulator; any other is merged,
 * in order, from the aggregates of aligned blocks of rows, so that it takes logarithmic time.
 */
final class FrameAggregator {
    /** Each block holds 2 to this power of the next smaller blocks. */
    private static final int FAN_OUT_BITS = 3;

    private static final int ROWS_PER_CHECK = 64;

    private final Call call;
    private final Context context;
    private final Supplier<Accumulator> accumulators;
    private final @Nullable Object[] arguments;

    /** Blocks made so far in this partition, by their size and first row. */
    private Map<Long, Accumulator> blocks = new HashMap<>();

    FrameAggregator(Call call, Context context) {
        this.call = call;
        this.context = context;
        accumulators = Accumulators.factory(call.function(), call.argumentTypes(), call.type());
        arguments = new Object[call.arguments().size()];
    }

    void compute(Frames frames, Vector result) {
        int[] runs = new int[Frames.MAX_BOUNDS];
        frames.peers.forEachPartition((start, end) -> {
            blocks = blocks.isEmpty() ? blocks : new HashMap<>();
            Accumulator current = accumulators.get();
            Object value = current.result();
            int from = start;
            int to = start;
            for (int row = start; row < end; row++) {
                if (row % ROWS_PER_CHECK == 0) {
                    context.checkCancelled();
                }
                int bounds = frames.runs(row, runs);
                if (bounds != 2 || runs[0] != from || runs[1] < to) {
                    current = accumulators.get();
                    for (int i = 0; i < bounds; i += 2) {
                        addBlocks(current, runs[i], runs[i + 1]);
                    }
                    value = current.result();
                } else if (runs[1] > to) {
                    addRows(current, to, runs[1]);
                    value = current.result();
                }
                from = bounds == 2 ? runs[0] : -1;
                to = runs[1];
                result.set(row, value);
            }
        });
    }

    private void addRows(Accumulator accumulator, int from, int to) {
        for (int row = from; row < to; row++) {
            if (call.admits(row)) {
                for (int i = 0; i < arguments.length; i++) {
                    arguments[i] = call.arguments().get(i).get(row);
                }
                accumulator.add(arguments);
            }
        }
    }

    private void addBlocks(Accumulator accumulator, int from, int to) {
        for (int row = from; row < to; ) {
            int fitting = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(to - row);
            int bits = Math.min(Integer.numberOfTrailingZeros(row), fitting) / FAN_OUT_BITS * FAN_OUT_BITS;
            addBlock(accumulator, row, bits);
            row += 1 << bits;
        }
    }

    private void addBlock(Accumulator accumulator, int from, int bits) {
        if (bits == 0) {
            addRows(accumulator, from, from + 1);
            return;
        }
        long key = (long) bits << Integer.SIZE | from;
        Accumulator block = blocks.get(key);
        if (block == null) {
            block = accumulators.get();
            for (int i = 0; i < 1 << FAN_OUT_BITS; i++) {
                addBlock(block, from + (i << (bits - FAN_OUT_BITS)), bits - FAN_OUT_BITS);
            }
            blocks.put(key, block);
        }
        accumulator.merge(block);
    }
}
