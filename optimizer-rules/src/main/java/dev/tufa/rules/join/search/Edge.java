package dev.tufa.rules.join.search;

import org.apache.calcite.util.ImmutableBitSet;

/**
 * Allows a join of two inputs of which one holds all of {@code left} and the other all of {@code right}.
 *
 * @param keyed whether such a join has an equality to hash on
 */
public record Edge(ImmutableBitSet left, ImmutableBitSet right, boolean keyed) {
    boolean isSimple() {
        return left.cardinality() == 1 && right.cardinality() == 1;
    }

    public boolean connects(ImmutableBitSet a, ImmutableBitSet b) {
        return (a.contains(left) && b.contains(right)) || (b.contains(left) && a.contains(right));
    }
}
