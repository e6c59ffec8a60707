package dev.tufa.execution.window;

import dev.tufa.spi.data.Vector;
import dev.tufa.spi.rex.BoxedValues;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;

/** Where the partitions of sorted rows begin, and within them the groups of peers: rows that the order does not tell apart. */
final class Peers {
    /** Receives the rows {@code [start..end)} of a partition. */
    interface PartitionVisitor {
        void visit(int start, int end);
    }

    private static final int[] UNKNOWN = {};

    final int size;
    private final List<Integer> orderKeys;
    private final IntFunction<Vector> columns;
    private final boolean[] starts;
    private final int[] partitionStarts;

    // Found when first asked for, as ROWS frames and row numbers never do.
    private int[] groupStarts = UNKNOWN;
    private int[] groups = UNKNOWN;

    Peers(int size, List<Integer> partitionKeys, List<Integer> orderKeys, IntFunction<Vector> columns) {
        this.size = size;
        this.orderKeys = orderKeys;
        this.columns = columns;
        starts = new boolean[size + 1];
        starts[0] = true;
        starts[size] = true;
        partitionStarts = partitionKeys.isEmpty() ? new int[] {0, size} : markChanges(partitionKeys);
    }

    private void findGroups() {
        groupStarts = markChanges(orderKeys);
        groups = new int[size];
        for (int row = 1; row < size; row++) {
            groups[row] = groups[row - 1] + (starts[row] ? 1 : 0);
        }
    }

    /** Also marks the rows at which a key changes, and lists all that are marked. */
    private int[] markChanges(List<Integer> keys) {
        for (int key : keys) {
            Vector column = columns.apply(key);
            for (int row = 1; row < size; row++) {
                starts[row] = starts[row] || differ(column, row - 1, row);
            }
        }
        int[] marked = new int[size + 1];
        int count = 0;
        for (int row = 0; row <= size; row++) {
            marked[count] = row;
            count += starts[row] ? 1 : 0;
        }
        return Arrays.copyOf(marked, count);
    }

    private static boolean differ(Vector column, int a, int b) {
        if (column.isNull(a) || column.isNull(b)) {
            return column.isNull(a) != column.isNull(b);
        }
        return switch (column.layout) {
            case LONG -> column.longs[a] != column.longs[b];
            case DOUBLE -> BoxedValues.compareDoubles(column.doubles[a], column.doubles[b]) != 0;
            case WIDE ->
                column.overflow == null
                        ? column.longs[a] != column.longs[b]
                        : !Objects.equals(column.get(a), column.get(b));
            case OBJECT -> !Objects.equals(column.object(a), column.object(b));
        };
    }

    /** The first of {@code [from..to)} that meets a condition which, once met, stays met; else {@code to}. */
    static int firstWhere(int from, int to, IntPredicate condition) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (condition.test(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    void forEachPartition(PartitionVisitor visitor) {
        for (int i = 0; i + 1 < partitionStarts.length; i++) {
            visitor.visit(partitionStarts[i], partitionStarts[i + 1]);
        }
    }

    /** The number of a row's group, counted over all partitions. */
    int group(int row) {
        if (groups == UNKNOWN) {
            findGroups();
        }
        return groups[row];
    }

    /** The first row of a group; for the one after the last, the number of rows. */
    int groupStart(int group) {
        return groupStarts[group];
    }

    int firstPeer(int row) {
        return groupStart(group(row));
    }

    int afterLastPeer(int row) {
        return groupStart(group(row) + 1);
    }
}
