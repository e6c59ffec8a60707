package dev.tufa.rules.join.search;

import java.util.BitSet;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** What all join orders of one set of relations have in common. Nobody changes its bit sets. */
final class Subset {
    static final int NONE = -1;

    final BitSet members;
    final double rows;

    /** The relations that a simple edge with an equality ties to a member. */
    final BitSet keyedNeighbours;

    /** The relations that any simple edge ties to a member; the same object if they are the same. */
    final BitSet neighbours;

    final int payload;

    /** See {@link JoinGraph#edgeMarks}. */
    private final long edgeMarks;

    /** The dependent relation whose own join is still to come, or {@link #NONE} if a member is free. */
    final int pending;

    private @Nullable ImmutableBitSet relations;

    Subset(JoinGraph graph, int relation) {
        members = new BitSet();
        members.set(relation);
        rows = graph.rows(relation);
        keyedNeighbours = graph.keyedNeighbours(relation);
        neighbours = graph.neighbours(relation).equals(keyedNeighbours) ? keyedNeighbours : graph.neighbours(relation);
        payload = graph.relation(relation).payload();
        edgeMarks = graph.edgeMarks(relation);
        pending = graph.relation(relation).isFree() ? NONE : relation;
    }

    /** The join of two sets, of which the right is the dependent one if either is. */
    Subset(JoinGraph graph, Subset left, Subset right) {
        members = union(left.members, right.members);
        rows = graph.rows(members);
        keyedNeighbours = union(left.keyedNeighbours, right.keyedNeighbours);
        neighbours = left.neighbours == left.keyedNeighbours && right.neighbours == right.keyedNeighbours
                ? keyedNeighbours
                : union(left.neighbours, right.neighbours);
        payload = left.payload + right.payload;
        edgeMarks = left.edgeMarks | right.edgeMarks;
        pending = left.pending;
    }

    private static BitSet union(BitSet a, BitSet b) {
        BitSet union = new BitSet(Math.max(a.size(), b.size()));
        union.or(a);
        union.or(b);
        return union;
    }

    /** Whether a join with another set closes a cycle: it has several predicates, which reach several members of this. */
    boolean sharesSeveralEdges(Subset other) {
        if (Long.bitCount(edgeMarks & other.edgeMarks) < 2) {
            return false;
        }
        BitSet reached = (BitSet) other.neighbours.clone();
        reached.and(members);
        return reached.cardinality() > 1;
    }

    ImmutableBitSet relations() {
        if (relations == null) {
            relations = ImmutableBitSet.fromBitSet(members);
        }
        return relations;
    }
}
