package dev.tufa.execution.aggregate;

import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Vector;
import java.util.Arrays;
import java.util.List;

/** For keys whose codes together fit one number, the key's cell. A cell is exact, so no keys are ever compared. */
abstract class CodedGroups implements GroupIndex {
    final GroupKeys known;
    private final List<KeyCoder> coders;
    private final long[] strides;
    private final long[] cells = new long[Batch.MAX_ROWS];
    private final int[] newRows = new int[Batch.MAX_ROWS];

    CodedGroups(GroupKeys known, List<KeyCoder> coders) {
        this.known = known;
        this.coders = coders;
        strides = new long[coders.size()];
        long stride = 1;
        for (int i = 0; i < strides.length; i++) {
            strides[i] = stride;
            stride *= coders.get(i).range;
        }
    }

    /** The cells that the coders' present ranges need. */
    static double cellCount(List<KeyCoder> coders) {
        double cells = 1;
        for (KeyCoder coder : coders) {
            cells *= (double) coder.range;
        }
        return cells;
    }

    /** Gives each cell's group. New ones are numbered from {@code next} on; returns how many, their rows in {@code added}. */
    abstract int place(long[] keyCells, int size, int next, int[] groups, int[] added);

    /** A cell's group, or -1. */
    abstract int groupOf(long cell);

    /** Indexes the groups known so far, or returns false if a coder had to widen. */
    final boolean load() {
        int[] groups = new int[Batch.MAX_ROWS];
        return known.forEachBatch((keys, first) ->
                encode(keys.columns, keys.size) && place(cells, keys.size, first, groups, newRows) == keys.size);
    }

    @Override
    public final boolean locate(Vector[] keys, int size, int[] groups) {
        if (!encode(keys, size)) {
            return false;
        }
        int added = place(cells, size, known.count(), groups, newRows);
        if (added > 0) {
            known.append(keys, newRows, added);
        }
        return true;
    }

    private boolean encode(Vector[] keys, int size) {
        Arrays.fill(cells, 0, size, 0);
        boolean fits = true;
        for (int i = 0; i < keys.length; i++) {
            fits &= coders.get(i).encode(keys[i], size, strides[i], cells);
        }
        return fits;
    }

    @Override
    public final void find(Vector[] keys, int size, int[] groups) {
        long[] wanted = new long[size];
        for (int i = 0; i < keys.length; i++) {
            KeyCoder coder = coders.get(i);
            for (int row = 0; row < size; row++) {
                long code = coder.peek(keys[i], row);
                wanted[row] = code < 0 || wanted[row] < 0 ? -1 : wanted[row] + code * strides[i];
            }
        }
        for (int row = 0; row < size; row++) {
            groups[row] = wanted[row] < 0 ? -1 : groupOf(wanted[row]);
        }
    }
}
