package dev.tufa.execution.aggregate;

import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Vector;
import java.util.Arrays;

/** For one integer key that arrives in order: a row belongs to the last group or starts a new one. */
final class AscendingGroups implements GroupIndex {
    private final GroupKeys known;
    private final int[] newRows = new int[Batch.MAX_ROWS + 1];

    AscendingGroups(GroupKeys known) {
        this.known = known;
    }

    @Override
    public boolean locate(Vector[] keys, int size, int[] groups) {
        if (keys[0].nulls != null) {
            return false;
        }
        long[] values = keys[0].longs;
        int before = known.count();
        int added = before == 0 ? 1 : 0;
        long last = before == 0 ? values[0] : known.stored.columns[0].longs[before - 1];
        newRows[0] = 0;
        for (int row = 0; row < size; row++) {
            long value = values[row];
            if (value < last) {
                return false;
            }
            // No branch: the length of a run cannot be predicted.
            long difference = value ^ last;
            newRows[added] = row;
            added += (int) ((difference | -difference) >>> 63);
            groups[row] = before + added - 1;
            last = value;
        }
        known.append(keys, newRows, added);
        return true;
    }

    @Override
    public void find(Vector[] keys, int size, int[] groups) {
        long[] stored = known.stored.columns[0].longs;
        int count = known.count();
        int position = 0;
        for (int row = 0; row < size; row++) {
            long key = keys[0].longs[row];
            boolean stillThere =
                    (position == 0 || stored[position - 1] < key) && (position == count || key <= stored[position]);
            if (!stillThere) {
                int found = position + 1 < count && stored[position + 1] == key
                        ? position + 1
                        : Arrays.binarySearch(stored, 0, count, key);
                position = found < 0 ? -found - 1 : found;
            }
            groups[row] = position < count && stored[position] == key && !keys[0].isNull(row) ? position : -1;
        }
    }

    @Override
    public long bytes() {
        return 0;
    }
}
