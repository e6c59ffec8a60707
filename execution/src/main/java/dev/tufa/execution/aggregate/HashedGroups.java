package dev.tufa.execution.aggregate;

import dev.tufa.execution.runtime.Hashing;
import dev.tufa.execution.runtime.Reservation;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;

/**
 * For any keys: open addressing over slots that hold the high half of a hash and a group's number. A batch first takes
 * the group whose half hash matches, then checks the keys column by column, so that cache misses overlap.
 */
final class HashedGroups implements GroupIndex {
    private static final long TAG = 0xFFFF_FFFF_0000_0000L;

    private final GroupKeys known;
    private final Reservation memory;
    private long[] slots = {};
    private int shift;
    private final long[] hashes = new long[Batch.MAX_ROWS];
    private final int[] newRows = new int[Batch.MAX_ROWS];

    HashedGroups(GroupKeys known, Reservation memory) {
        this.known = known;
        this.memory = memory;
        makeRoom(Math.max(known.count(), known.capacity() / 2));
        known.forEachBatch((keys, first) -> {
            Hashing.hash(keys.columns, 0, keys.size, 0, hashes);
            for (int row = 0; row < keys.size; row++) {
                insert((hashes[row] & TAG) | (first + row + 1));
            }
            return true;
        });
    }

    @Override
    public boolean locate(Vector[] keys, int size, int[] groups) {
        makeRoom(known.count() + size);
        Hashing.hash(keys, 0, size, 0, hashes);
        int before = known.count();
        int added = 0;
        for (int row = 0; row < size; row++) {
            int position = seekTag(hashes[row], home(hashes[row]));
            if (slots[position] == 0) {
                newRows[added++] = row;
                slots[position] = (hashes[row] & TAG) | (before + added);
            }
            groups[row] = (int) slots[position] - 1;
        }
        known.append(keys, newRows, added);
        if (!allMatch(keys, size, groups)) {
            for (int row = 0; row < size; row++) {
                groups[row] = locateExactly(keys, row);
            }
        }
        return true;
    }

    private int locateExactly(Vector[] keys, int row) {
        int position = seekKey(keys, row, hashes[row]);
        if (slots[position] == 0) {
            known.append(keys, new int[] {row}, 1);
            slots[position] = (hashes[row] & TAG) | known.count();
        }
        return (int) slots[position] - 1;
    }

    @Override
    public void find(Vector[] keys, int size, int[] groups) {
        long[] ownHashes = new long[size];
        Hashing.hash(keys, 0, size, 0, ownHashes);
        for (int row = 0; row < size; row++) {
            groups[row] = (int) slots[seekTag(ownHashes[row], home(ownHashes[row]))] - 1;
        }
        if (!allMatch(keys, size, groups)) {
            for (int row = 0; row < size; row++) {
                groups[row] = (int) slots[seekKey(keys, row, ownHashes[row])] - 1;
            }
        }
    }

    private boolean allMatch(Vector[] keys, int size, int[] groups) {
        for (int i = 0; i < keys.length; i++) {
            Vector key = keys[i];
            Vector stored = known.stored.columns[i];
            boolean plain = key.layout == Layout.LONG && key.nulls == null && stored.nulls == null;
            for (int row = 0; row < size; row++) {
                int group = groups[row];
                if (group >= 0
                        && !(plain ? key.longs[row] == stored.longs[group] : GroupKeys.same(key, row, stored, group))) {
                    return false;
                }
            }
        }
        return true;
    }

    private int home(long hash) {
        return (int) (hash >>> shift);
    }

    /** The first slot from {@code start} on that is empty or has the hash's tag. */
    private int seekTag(long hash, int start) {
        int mask = slots.length - 1;
        int position = start & mask;
        while (slots[position] != 0 && ((slots[position] ^ hash) & TAG) != 0) {
            position = (position + 1) & mask;
        }
        return position;
    }

    /** The slot of the row's key, or the empty one where it belongs. */
    private int seekKey(Vector[] keys, int row, long hash) {
        int position = seekTag(hash, home(hash));
        while (slots[position] != 0 && !matches(keys, row, (int) slots[position] - 1)) {
            position = seekTag(hash, position + 1);
        }
        return position;
    }

    private boolean matches(Vector[] keys, int row, int group) {
        for (int i = 0; i < keys.length; i++) {
            if (!GroupKeys.same(keys[i], row, known.stored.columns[i], group)) {
                return false;
            }
        }
        return true;
    }

    private void makeRoom(int groups) {
        if (groups < slots.length / 2) {
            return;
        }
        long[] old = slots;
        int length = Integer.highestOneBit(Math.max(groups, 8)) * 4;
        memory.grow((long) (length - old.length) * Long.BYTES);
        slots = new long[length];
        shift = Long.SIZE - Integer.numberOfTrailingZeros(length);
        for (long slot : old) {
            if (slot != 0) {
                insert(slot);
            }
        }
    }

    private void insert(long slot) {
        int position = home(slot);
        while (slots[position] != 0) {
            position = (position + 1) & (slots.length - 1);
        }
        slots[position] = slot;
    }

    @Override
    public long bytes() {
        return (long) slots.length * Long.BYTES;
    }
}
