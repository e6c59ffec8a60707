package dev.tufa.rules.join.search;

import org.apache.calcite.util.ImmutableBitSet;

/**
 * What all join orders of one set of relations have in common.
 *
 * @param neighbours the relations that a simple edge ties to a member
 * @param keyedNeighbours those of them that an equality ties
 * @param pending the dependent relation whose own join is still to come, or {@link #NONE} if a member is free
 */
record Subset(
        ImmutableBitSet relations,
        double rows,
        ImmutableBitSet neighbours,
        ImmutableBitSet keyedNeighbours,
        int payload,
        int pending) {
    static final int NONE = -1;
}
