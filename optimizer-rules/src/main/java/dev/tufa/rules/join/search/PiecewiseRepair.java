package dev.tufa.rules.join.search;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Improves a tree from the bottom up, by linearized dynamic programming over pieces of a bounded number of parts. A
 * finished piece is one part of the piece above it. A tree that fits in one piece is searched whole.
 */
final class PiecewiseRepair {
    /** The parts of a subtree that are still open to reordering, and the subtree as it joins them now. */
    private record Piece(List<JoinTree> parts, JoinTree tree) {
        static Piece closed(JoinTree tree) {
            return new Piece(List.of(tree), tree);
        }
    }

    private final Joiner joiner;
    private final int maxParts;

    PiecewiseRepair(Joiner joiner, int maxParts) {
        this.joiner = joiner;
        this.maxParts = maxParts;
    }

    JoinTree repair(JoinTree tree) {
        return reorder(open(tree));
    }

    private Piece open(JoinTree tree) {
        if (tree.isLeaf()) {
            return Piece.closed(tree);
        }
        Piece left = open(tree.left());
        Piece right = open(tree.right());
        while (left.parts.size() + right.parts.size() > maxParts) {
            if (left.parts.size() >= right.parts.size()) {
                left = Piece.closed(reorder(left));
            } else {
                right = Piece.closed(reorder(right));
            }
        }
        List<JoinTree> parts = new ArrayList<>(left.parts);
        parts.addAll(right.parts);
        return new Piece(parts, joiner.join(left.tree, right.tree));
    }

    /** Tries the present sequence, which is sure to allow a tree, and the one that is best for a left-deep tree. */
    private JoinTree reorder(Piece piece) {
        JoinTree best = cheaper(piece.tree, LinearizedDp.search(joiner, piece.parts));
        List<JoinTree> sequence = Ikkbz.sequence(joiner.graph(), piece.parts);
        return sequence.isEmpty() ? best : cheaper(best, LinearizedDp.search(joiner, sequence));
    }

    private static JoinTree cheaper(JoinTree known, @Nullable JoinTree found) {
        return found != null && found.cost() < known.cost() ? found : known;
    }
}
