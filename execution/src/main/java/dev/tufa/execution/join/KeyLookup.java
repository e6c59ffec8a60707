package dev.tufa.execution.join;

import dev.tufa.execution.runtime.Batches;
import dev.tufa.execution.runtime.Hashing;
import dev.tufa.rules.physical.HashJoin;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Vector;
import java.util.List;

/** Finds, for each row of a probe batch, the first build row that may match it. One for each lane. */
public final class KeyLookup {
    private final JoinSpec spec;
    private final KeyIndex index;
    private final List<Integer> columns;
    private final int[] firstRows = new int[Batch.MAX_ROWS];
    private final long[] hashes;

    public KeyLookup(JoinSpec spec, JoinTable table) {
        this.spec = spec;
        index = table.index;
        Bounds bounds = Bounds.of(spec);
        columns = bounds == null
                ? spec.keys().stream().map(JoinSpec.Key::probe).toList()
                : List.of(bounds.sorted().probe());
        hashes = new long[spec.indexesValue() || bounds != null ? 0 : Batch.MAX_ROWS];
    }

    /** Filled by {@link #run}; 0 where there is none. */
    public int[] firstRows() {
        return firstRows;
    }

    public void run(Batch batch) {
        Vector[] keys = Batches.select(batch, columns);
        if (hashes.length > 0) {
            Hashing.hash(keys, 0, batch.size, 0, hashes);
        }
        index.lookUp(hashes.length > 0 ? hashes : keys[0].longs, batch.size, firstRows);
        for (int key = 0; key < keys.length; key++) {
            boolean[] nulls = keys[key].nulls;
            if (nulls != null && (spec.keys().isEmpty() || spec.keys().get(key).nulls() != HashJoin.Nulls.MATCH_NULL)) {
                for (int row = 0; row < batch.size; row++) {
                    firstRows[row] = nulls[row] ? 0 : firstRows[row];
                }
            }
        }
    }
}
