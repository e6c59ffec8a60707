package dev.tufa.execution.join;

import dev.tufa.execution.runtime.Context;
import dev.tufa.execution.runtime.Reservation;
import dev.tufa.execution.sort.RowOrder;
import dev.tufa.execution.sort.RowSorter;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Vector;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * The build rows in the order of one bound. A probe starts at the last row that meets it and walks back, until no
 * earlier row meets the other bound. So {@link #lookUp} takes the probe's value for the one, and {@link #next} its value
 * for the other.
 */
final class RangeIndex extends KeyIndex {
    /** All ones if the sorted bound is a lower one: inverting every value's bits turns it into an upper one. */
    private final long flip;

    private final long[] sortedValues;
    private final int[] sortedRows;

    /** For each row, the greatest value for the other bound among it and the rows that follow it in the walk. */
    private final long[] reach;

    RangeIndex(Bounds bounds, Batch rows, Context context, Reservation memory) {
        memory.grow((long) rows.size * 2 * RowSorter.BYTES_PER_ROW);
        Bounds.Bound sorted = bounds.sorted();
        flip = sorted.above() ? -1 : 0;
        Vector values = rows.columns[sorted.build()];
        Vector stops = bounds.stop() == null ? null : rows.columns[bounds.stop().build()];
        RowOrder order = new RowOrder(List.of(
                new RowOrder.Key(sorted.build(), sorted.above(), false, Comparator.comparing(value -> (Long) value))));
        sortedRows = Arrays.stream(RowSorter.sort(rows, order, context))
                .filter(row -> row != 0 && !values.isNull(row) && (stops == null || !stops.isNull(row)))
                .toArray();
        sortedValues = new long[sortedRows.length];
        reach = new long[rows.size];
        chain = new int[rows.size];
        reach[0] = Long.MIN_VALUE;
        for (int i = 0, previous = 0; i < sortedRows.length; previous = sortedRows[i++]) {
            int row = sortedRows[i];
            sortedValues[i] = values.longs[row] ^ flip;
            chain[row] = previous;
            reach[row] = stops == null ? Long.MAX_VALUE : Math.max(reach[previous], stops.longs[row] ^ flip);
        }
    }

    @Override
    void lookUp(long[] keys, int size, int[] rows) {
        for (int i = 0; i < size; i++) {
            rows[i] = first(keys[i]);
        }
    }

    private int first(long key) {
        long limit = key ^ flip;
        int from = 0;
        int to = sortedValues.length;
        while (from < to) {
            int middle = (from + to) >>> 1;
            if (sortedValues[middle] <= limit) {
                from = middle + 1;
            } else {
                to = middle;
            }
        }
        return from == 0 ? 0 : sortedRows[from - 1];
    }

    @Override
    public int next(int row, long bound) {
        int next = super.next(row, bound);
        return reach[next] >= (bound ^ flip) ? next : 0;
    }
}
