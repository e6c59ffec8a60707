package dev.tufa.rules.join.search;

import org.jspecify.annotations.Nullable;

/** The best tree for each of a known number of sets. A map with boxed keys would take most of the search's time. */
final class TreeTable {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final long[] sets;
    private final @Nullable JoinTree[] trees;
    private final int shift;

    TreeTable(long maxSets) {
        shift = Long.numberOfLeadingZeros(maxSets) - 1;
        sets = new long[1 << (Long.SIZE - shift)];
        trees = new JoinTree[sets.length];
    }

    @Nullable
    JoinTree get(long set) {
        return trees[slot(set)];
    }

    void put(long set, JoinTree tree) {
        int slot = slot(set);
        sets[slot] = set;
        trees[slot] = tree;
    }

    private int slot(long set) {
        int slot = (int) ((set * GOLDEN_RATIO) >>> shift);
        while (sets[slot] != set && sets[slot] != 0) {
            slot = (slot + 1) & (sets.length - 1);
        }
        return slot;
    }
}
