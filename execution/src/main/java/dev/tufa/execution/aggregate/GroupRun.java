package dev.tufa.execution.aggregate;

import dev.tufa.spi.data.Batch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.ObjIntConsumer;

/**
 * The groups {@code [from, to)} of a table.
 *
 * @param moved which of them now live in another table, counted from the run's start
 */
record GroupRun(GroupTable table, int from, int to, BitSet moved) {
    private static final int GROUPS_PER_MORSEL = 16 * Batch.MAX_ROWS;
    private static final int MIN_RUNS = 16;

    GroupRun(GroupTable table, int from, int to) {
        this(table, from, to, new BitSet());
    }

    /** All of a table's groups, a morsel's worth to a run. An accumulator's result may take long, as a median does. */
    static List<GroupRun> of(GroupTable table) {
        List<GroupRun> runs = new ArrayList<>();
        int size = table.keepsValues() ? Math.min(GROUPS_PER_MORSEL, table.count() / MIN_RUNS + 1) : GROUPS_PER_MORSEL;
        for (int from = 0; from < table.count(); from += size) {
            runs.add(new GroupRun(table, from, Math.min(table.count(), from + size)));
        }
        return runs;
    }

    /** The most groups that {@link #forEachBatch} passes at once. */
    int batchSize() {
        return Math.min(to - from, Batch.MAX_ROWS);
    }

    /** Passes on the numbers of the groups that are left, and how many they are. */
    void forEachBatch(ObjIntConsumer<int[]> action) {
        int[] groups = new int[batchSize()];
        boolean whole = moved.isEmpty();
        for (int next = from; next < to; ) {
            int count = 0;
            for (; next < to && count < groups.length; next++) {
                groups[count] = next;
                count += whole || !moved.get(next - from) ? 1 : 0;
            }
            if (count > 0) {
                action.accept(groups, count);
            }
        }
    }
}
