package dev.tufa.rules.join.search;

import static java.util.Objects.requireNonNull;

import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** A join order. The right input is the dependent one if there is one, and otherwise the better one to build. */
public final class JoinTree {
    final Subset subset;
    final Pipeline pipeline;
    private final @Nullable JoinTree left;
    private final @Nullable JoinTree right;
    private final boolean keyed;

    JoinTree(Subset subset, @Nullable JoinTree left, @Nullable JoinTree right, boolean keyed, Pipeline pipeline) {
        this.subset = subset;
        this.left = left;
        this.right = right;
        this.keyed = keyed;
        this.pipeline = pipeline;
    }

    public ImmutableBitSet relations() {
        return subset.relations();
    }

    public double rows() {
        return subset.rows;
    }

    public double cost() {
        return pipeline.total();
    }

    /** No tree that holds this one costs less. */
    double sunkCost() {
        return pipeline.fixed();
    }

    /** Whether the join has an equality to hash on. */
    public boolean keyed() {
        return keyed;
    }

    public boolean isLeaf() {
        return left == null;
    }

    /** The relation that a leaf reads. */
    public int relation() {
        return subset.members.nextSetBit(0);
    }

    public JoinTree left() {
        return requireNonNull(left);
    }

    public JoinTree right() {
        return requireNonNull(right);
    }

    /** The dependent relation whose join this is, or a negative number for an inner join. */
    public int dependent() {
        return right().subset.pending;
    }

    @Override
    public String toString() {
        return isLeaf() ? Integer.toString(relation()) : "(" + left + " " + right + ")";
    }
}
