package dev.tufa.execution.aggregate;

import dev.tufa.execution.runtime.Hashing;
import dev.tufa.execution.runtime.Reservation;
import dev.tufa.spi.data.Batch;
import java.util.List;

/** For keys with too many cells for an array: open addressing over pairs of a cell and its group's number plus one. */
final class SparseGroups extends CodedGroups {
    static final double MAX_CELLS = 0x1p61;

    private final Reservation memory;
    private final int[] homes = new int[Batch.MAX_ROWS];
    private long[] pairs = {};
    private int shift;

    SparseGroups(GroupKeys known, List<KeyCoder> coders, Reservation memory) {
        super(known, coders);
        this.memory = memory;
        makeRoom(known.count());
    }

    @Override
    int place(long[] keyCells, int size, int next, int[] groups, int[] added) {
        makeRoom(next + size);
        // This loop has no branch, so its cache misses overlap. The next one finds the memory at hand.
        for (int row = 0; row < size; row++) {
            homes[row] = home(keyCells[row]);
            groups[row] = (int) pairs[homes[row] + 1];
        }
        int count = 0;
        for (int row = 0; row < size; row++) {
            int position = seek(keyCells[row], homes[row]);
            if (pairs[position + 1] == 0) {
                added[count++] = row;
                pairs[position] = keyCells[row];
                pairs[position + 1] = (long) next + count;
            }
            groups[row] = (int) pairs[position + 1] - 1;
        }
        return count;
    }

    @Override
    int groupOf(long cell) {
        return (int) pairs[seek(cell, home(cell)) + 1] - 1;
    }

    private int home(long cell) {
        return (int) (Hashing.combine(0, cell) >>> shift) << 1;
    }

    private int seek(long cell, int start) {
        int position = start;
        while (pairs[position] != cell && pairs[position + 1] != 0) {
            position = (position + 2) & (pairs.length - 1);
        }
        return position;
    }

    /** Keeps at least three pairs in eight empty. */
    private void makeRoom(int groups) {
        if (groups < pairs.length / 16 * 5) {
            return;
        }
        long[] old = pairs;
        int slots = Integer.highestOneBit(Math.max(8, Math.max(groups / 5 * 8 + 8, known.capacity()) - 1)) * 2;
        memory.grow((2L * slots - old.length) * Long.BYTES);
        pairs = new long[2 * slots];
        shift = Long.SIZE - Integer.numberOfTrailingZeros(slots);
        for (int from = 0; from < old.length; from += 2) {
            if (old[from + 1] != 0) {
                int to = seek(old[from], home(old[from]));
                pairs[to] = old[from];
                pairs[to + 1] = old[from + 1];
            }
        }
    }

    @Override
    public long bytes() {
        return (long) pairs.length * Long.BYTES;
    }
}
