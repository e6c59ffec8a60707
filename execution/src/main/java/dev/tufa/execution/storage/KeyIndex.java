package dev.tufa.execution.storage;

import dev.tufa.execution.memory.MemoryAccountant;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A hash table from a key's hash to the positions of rows that may have that key. Snapshots share and extend it. A hit
 * is checked against the asking snapshot's own rows, so entries from failed or abandoned writes do no harm.
 */
final class KeyIndex {
    private static final int MAX_SLOTS = 1 << 30;
    private static final int MIN_SLOTS = 16;
    private static final double MAX_LOAD = 0.75;
    private static final long MIXER = 0x9E37_79B9_7F4A_7C15L;

    private final List<Integer> columns;
    private final MemoryAccountant memory;
    private final String purpose;

    /** 32 bits of hash above the position plus one; zero is an empty slot. */
    private long[] slots = new long[MIN_SLOTS];

    private long entries;
    private long position;

    KeyIndex(List<Integer> columns, MemoryAccountant memory, String purpose) {
        this.columns = columns;
        this.memory = memory;
        this.purpose = purpose;
    }

    /** False once most entries are left over from writes that came to nothing. */
    synchronized boolean isWorthKeeping(long rows) {
        return entries <= 2 * rows + MIN_SLOTS;
    }

    /** Adds the rows from a position on. Returns the position of the first that repeats an earlier key, or -1. */
    synchronized long add(SegmentList data, long from) {
        makeRoom(entries + data.rows() - from);
        position = from;
        return data.visitFrom(from, columns, keys -> addAll(keys, data)) ? -1 : position;
    }

    private boolean addAll(Batch keys, SegmentList data) {
        for (int row = 0; row < keys.size; row++, position++) {
            if (!hasNull(keys, row) && !insert(hash(keys, row), data)) {
                return false;
            }
        }
        return true;
    }

    private boolean insert(int hash, SegmentList data) {
        int mask = slots.length - 1;
        long entry = (long) hash << 32 | (position + 1);
        int slot = hash & mask;
        boolean present = false;
        for (; slots[slot] != 0; slot = (slot + 1) & mask) {
            long other = (int) slots[slot] - 1L;
            if ((int) (slots[slot] >>> 32) == hash && other < position && sameKey(data, other)) {
                return false;
            }
            present |= slots[slot] == entry;
        }
        if (!present) {
            slots[slot] = entry;
            entries++;
        }
        return true;
    }

    private boolean sameKey(SegmentList data, long other) {
        for (int column : columns) {
            if (!Objects.equals(canonical(data.get(position, column)), canonical(data.get(other, column)))) {
                return false;
            }
        }
        return true;
    }

    private static boolean hasNull(Batch keys, int row) {
        for (Vector column : keys.columns) {
            if (column.isNull(row)) {
                return true;
            }
        }
        return false;
    }

    private static int hash(Batch keys, int row) {
        long hash = 0;
        for (Vector column : keys.columns) {
            long value =
                    column.layout == Layout.LONG ? column.longs[row] : Objects.hashCode(canonical(column.get(row)));
            hash = (hash + value) * MIXER;
            hash ^= hash >>> 32;
        }
        return (int) ((hash * MIXER) >>> 32);
    }

    /** The two zeros are one key. */
    private static @Nullable Object canonical(@Nullable Object value) {
        return value instanceof Double number ? (Object) (number + 0.0) : value;
    }

    private void makeRoom(long wanted) {
        if (wanted > MAX_SLOTS * MAX_LOAD) {
            throw new TufaException(
                    SqlState.PROGRAM_LIMIT_EXCEEDED,
                    purpose + " can hold 805 million rows, unless they are added in the key's order");
        }
        int size = slots.length;
        while (wanted > size * MAX_LOAD) {
            size *= 2;
        }
        if (size > slots.length) {
            memory.reserveWhileReachable(this, (long) (size - slots.length) * Long.BYTES, purpose);
            long[] grown = new long[size];
            for (long entry : slots) {
                int slot = (int) (entry >>> 32) & (size - 1);
                while (entry != 0 && grown[slot] != 0) {
                    slot = (slot + 1) & (size - 1);
                }
                grown[slot] |= entry;
            }
            slots = grown;
        }
    }
}
