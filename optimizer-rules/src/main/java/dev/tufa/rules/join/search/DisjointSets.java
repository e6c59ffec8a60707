package dev.tufa.rules.join.search;

import java.util.Arrays;
import java.util.BitSet;
import org.apache.calcite.util.ImmutableBitSet;

/** A partition of the numbers from zero, in which each starts alone. */
public final class DisjointSets {
    private final int[] parent;

    public DisjointSets(int size) {
        parent = new int[size];
        Arrays.setAll(parent, i -> i);
    }

    /** The number that stands for a member's set. */
    public int find(int member) {
        int at = member;
        while (parent[at] != at) {
            parent[at] = parent[parent[at]];
            at = parent[at];
        }
        return at;
    }

    /** Merges two sets into one that {@code find(a)} still stands for; false if they were one already. */
    public boolean union(int a, int b) {
        int kept = find(a);
        int dropped = find(b);
        parent[dropped] = kept;
        return kept != dropped;
    }

    /** All numbers that share a set with one of these. */
    public ImmutableBitSet reach(ImmutableBitSet members) {
        BitSet sets = new BitSet();
        members.forEachInt(member -> sets.set(find(member)));
        ImmutableBitSet.Builder reached = ImmutableBitSet.builder();
        for (int i = 0; i < parent.length; i++) {
            if (sets.get(find(i))) {
                reached.set(i);
            }
        }
        return reached.build();
    }
}
