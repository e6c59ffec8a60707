package dev.tufa.execution.runtime;

import dev.tufa.spi.data.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Rows split by the hash of some columns: a shuffle in memory, or the first half of spilling. */
public final class Partitions implements AutoCloseable {
    private final List<RelDataType> types;
    private final List<Rows> parts = new ArrayList<>();

    /** @param share how much of the run's memory limit all the partitions together may keep */
    public Partitions(Context context, List<RelDataType> types, int count, double share) {
        this.types = types;
        for (int i = 0; i < count; i++) {
            parts.add(Rows.spilling(context, types, share / count));
        }
    }

    public Rows get(int partition) {
        return parts.get(partition);
    }

    /** Runs the input into the partitions. Another seed splits the rows independently. */
    public void fill(Context context, Operator input, List<Integer> keys, long seed) {
        PerLane<Router> routers = context.perLane(lane -> new Router(keys, seed));
        input.run(context, routers::get);
        List<Router> used = routers.all();
        context.forEachMorsel(used.size(), (lane, router) -> used.get(router).flush());
    }

    @Override
    public void close() {
        parts.forEach(Rows::close);
    }

    private final class Router implements Sink {
        /** Fewer than a full batch, as each lane stages that many rows for every partition. */
        private static final int STAGED_ROWS = 512;

        private final List<Integer> keys;
        private final long seed;
        private final BatchCodec codec;
        private final @Nullable Batch[] staged = new Batch[parts.size()];
        private final int[][] rowsOfPart = new int[parts.size()][];
        private final int[] counts = new int[parts.size()];
        private final long[] hashes = new long[Batch.MAX_ROWS];

        Router(List<Integer> keys, long seed) {
            this.keys = keys;
            this.seed = seed;
            codec = new BatchCodec(types);
            Arrays.fill(rowsOfPart, new int[0]);
        }

        @Override
        public void accept(Batch batch) {
            Hashing.hash(Batches.select(batch, keys), 0, batch.size, seed, hashes);
            Arrays.fill(counts, 0);
            for (int row = 0; row < batch.size; row++) {
                int part = (int) (((hashes[row] >>> 32) * counts.length) >>> 32);
                if (counts[part] == rowsOfPart[part].length) {
                    rowsOfPart[part] = Arrays.copyOf(rowsOfPart[part], counts[part] * 2 + 8);
                }
                rowsOfPart[part][counts[part]++] = row;
            }
            for (int part = 0; part < counts.length; part++) {
                for (int done = 0; done < counts[part]; ) {
                    done += stage(batch, part, done);
                }
            }
        }

        private int stage(Batch batch, int part, int from) {
            Batch target = staged[part];
            if (target == null) {
                target = Batches.like(batch, STAGED_ROWS);
                staged[part] = target;
            }
            int count = Math.min(counts[part] - from, STAGED_ROWS - target.size);
            for (int column = 0; column < target.columns.length; column++) {
                target.columns[column].gather(batch.columns[column], rowsOfPart[part], from, target.size, count);
            }
            target.size += count;
            if (target.size == STAGED_ROWS) {
                flush(part);
            }
            return count;
        }

        void flush() {
            for (int part = 0; part < staged.length; part++) {
                flush(part);
            }
        }

        private void flush(int part) {
            Batch full = staged[part];
            if (full != null && full.size > 0) {
                parts.get(part).add(full, 0, codec);
                full.reset();
            }
        }
    }
}
