package dev.tufa.execution.aggregate;

import dev.tufa.execution.runtime.Reservation;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Vector;
import java.util.Arrays;
import java.util.List;

/** For keys with few possible values: an array with a cell for each combination, so nothing is hashed or compared. */
final class DirectGroups implements GroupIndex {
    private final GroupKeys known;
    private final List<KeyCoder> coders;
    private final int[] strides;

    /** A group's number plus one, or 0. */
    private final int[] groupOfCell;

    private final int[] cells = new int[Batch.MAX_ROWS];
    private final int[] newRows = new int[Batch.MAX_ROWS];

    /** The cells that the coders' present ranges need. */
    static double cellCount(List<KeyCoder> coders) {
        double cells = 1;
        for (KeyCoder coder : coders) {
            cells *= (double) coder.range;
        }
        return cells;
    }

    DirectGroups(GroupKeys known, List<KeyCoder> coders, Reservation memory) {
        this.known = known;
        this.coders = coders;
        strides = new int[coders.size()];
        int stride = 1;
        for (int i = 0; i < strides.length; i++) {
            strides[i] = stride;
            stride *= (int) coders.get(i).range;
        }
        memory.grow((long) stride * Integer.BYTES);
        groupOfCell = new int[stride];
    }

    /** Indexes the groups known so far, or returns false if a coder had to widen. */
    boolean load() {
        return known.forEachBatch((keys, first) -> {
            if (!encode(keys.columns, keys.size)) {
                return false;
            }
            for (int row = 0; row < keys.size; row++) {
                groupOfCell[cells[row]] = first + row + 1;
            }
            return true;
        });
    }

    @Override
    public boolean locate(Vector[] keys, int size, int[] groups) {
        if (!encode(keys, size)) {
            return false;
        }
        int before = known.count();
        int added = 0;
        for (int row = 0; row < size; row++) {
            int group = groupOfCell[cells[row]];
            if (group == 0) {
                newRows[added++] = row;
                group = before + added;
                groupOfCell[cells[row]] = group;
            }
            groups[row] = group - 1;
        }
        known.append(keys, newRows, added);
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
    public void find(Vector[] keys, int size, int[] groups) {
        Arrays.fill(groups, 0, size, 0);
        for (int i = 0; i < keys.length; i++) {
            KeyCoder coder = coders.get(i);
            for (int row = 0; row < size; row++) {
                int code = coder.peek(keys[i], row);
                groups[row] = code < 0 || groups[row] < 0 ? -1 : groups[row] + code * strides[i];
            }
        }
        for (int row = 0; row < size; row++) {
            groups[row] = groups[row] < 0 ? -1 : groupOfCell[groups[row]] - 1;
        }
    }

    @Override
    public long bytes() {
        return (long) groupOfCell.length * Integer.BYTES;
    }
}
