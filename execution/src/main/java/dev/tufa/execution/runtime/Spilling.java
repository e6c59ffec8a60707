package dev.tufa.execution.runtime;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;

/** Splits inputs that are too large for memory by their keys, so that an operator can take one part at a time. */
public final class Spilling {
    /** Parts that are still too large after this many splits hold too many rows of one key to be helped. */
    public static final int MAX_DEPTH = 3;

    private static final int PARTS = 16;

    /** The share of the memory limit that waiting rows may keep. */
    private static final double BUFFER_SHARE = 1.0 / 16;

    /** Rows, and the columns to split them by. */
    public record Input(Operator rows, List<RelDataType> types, List<Integer> keys) {}

    private Spilling() {}

    /** Calls {@code body} with each partition's part of every input. */
    public static void forEachPartition(
            Context context, List<Input> inputs, int depth, java.util.function.Consumer<List<Rows>> body) {
        List<Partitions> split = new ArrayList<>();
        try {
            for (Input input : inputs) {
                Partitions partitions = new Partitions(context, input.types, PARTS, BUFFER_SHARE / inputs.size());
                split.add(partitions);
                partitions.fill(context, input.rows, input.keys, Hashing.combine(depth, 1 + PARTS));
            }
            for (int part = 0; part < PARTS; part++) {
                List<Rows> parts = new ArrayList<>();
                for (Partitions partitions : split) {
                    parts.add(partitions.get(part));
                }
                body.accept(parts);
                parts.forEach(Rows::close);
            }
        } finally {
            split.forEach(Partitions::close);
        }
    }
}
