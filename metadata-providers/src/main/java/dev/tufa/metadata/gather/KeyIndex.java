package dev.tufa.metadata.gather;

import java.util.Arrays;

/** Numbers up to a fixed count of keys in the order in which they are added. */
public final class KeyIndex {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final long[] keys;

    /** A key's number plus one, or zero where a slot is free. */
    private final int[] slots;

    private final int shift;
    private int size;

    public KeyIndex(int capacity) {
        keys = new long[capacity];
        slots = new int[Integer.highestOneBit(Math.max(1, capacity)) * 4];
        shift = Long.SIZE - Integer.numberOfTrailingZeros(slots.length);
    }

    public int size() {
        return size;
    }

    public long key(int number) {
        return keys[number];
    }

    /** A key's number, or -1. */
    public int find(long key) {
        return slots[slotOf(key)] - 1;
    }

    /** A key's number, new if it had none. */
    public int add(long key) {
        int slot = slotOf(key);
        if (slots[slot] == 0) {
            keys[size] = key;
            slots[slot] = ++size;
        }
        return slots[slot] - 1;
    }

    /** Forgets every key, though {@link #key} answers for a number until it is given out again. */
    void clear() {
        size = 0;
        Arrays.fill(slots, 0);
    }

    private int slotOf(long key) {
        int slot = (int) ((key * GOLDEN_RATIO) >>> shift);
        while (slots[slot] != 0 && keys[slots[slot] - 1] != key) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }
}
