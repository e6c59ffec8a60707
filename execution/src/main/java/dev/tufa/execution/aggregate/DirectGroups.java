package dev.tufa.execution.aggregate;

import dev.tufa.execution.runtime.Reservation;
import java.util.List;

/** For keys with few possible values: an array with a place for each cell. */
final class DirectGroups extends CodedGroups {
    /** A group's number plus one, or 0. */
    private final int[] groupOfCell;

    DirectGroups(GroupKeys known, List<KeyCoder> coders, Reservation memory) {
        super(known, coders);
        int cells = (int) cellCount(coders);
        memory.grow((long) cells * Integer.BYTES);
        groupOfCell = new int[cells];
    }

    @Override
    int place(long[] keyCells, int size, int next, int[] groups, int[] added) {
        int missing = 0;
        for (int row = 0; row < size; row++) {
            int group = groupOfCell[(int) keyCells[row]] - 1;
            groups[row] = group;
            missing |= group;
        }
        int count = 0;
        for (int row = 0; missing < 0 && row < size; row++) {
            int cell = (int) keyCells[row];
            if (groupOfCell[cell] == 0) {
                added[count++] = row;
                groupOfCell[cell] = next + count;
            }
            groups[row] = groupOfCell[cell] - 1;
        }
        return count;
    }

    @Override
    int groupOf(long cell) {
        return groupOfCell[(int) cell] - 1;
    }

    @Override
    public long bytes() {
        return (long) groupOfCell.length * Integer.BYTES;
    }
}
