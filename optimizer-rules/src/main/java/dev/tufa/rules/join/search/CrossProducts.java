package dev.tufa.rules.join.search;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;

/** Adds the edges without a predicate that a graph needs to have a plan, and the few more that may pay. */
final class CrossProducts {
    /** Up to this many components may be crossed in any order; more are crossed in order of size. */
    private static final int MAX_PERMUTED_COMPONENTS = 6;

    private static final double MAX_TINY_PRODUCT = 16;

    /** In a larger graph further edges would make the search dearer than what they can save. */
    private static final int MAX_RELATIONS_FOR_TINY = 6;

    private CrossProducts() {}

    /** Lets whole components be crossed, so that each is joined within itself first. */
    static void connectComponents(JoinGraph graph) {
        List<ImmutableBitSet> components = freeComponents(graph);
        if (components.size() == 1) {
            return;
        }
        components.sort(Comparator.comparingDouble(component -> graph.rows(component)));
        for (int i = 1; i < components.size(); i++) {
            for (int j = components.size() <= MAX_PERMUTED_COMPONENTS ? 0 : i - 1; j < i; j++) {
                graph.add(new Edge(components.get(j), components.get(i), false));
            }
        }
    }

    /** Lets two tiny relations be crossed where both join a third, which then meets them in one join. */
    static void connectTiny(JoinGraph graph) {
        if (graph.size() > MAX_RELATIONS_FOR_TINY) {
            return;
        }
        for (int a = 0; a < graph.size(); a++) {
            for (int b = 0; b < a; b++) {
                ImmutableBitSet left = ImmutableBitSet.of(b);
                ImmutableBitSet right = ImmutableBitSet.of(a);
                if (graph.rows(a) * graph.rows(b) <= MAX_TINY_PRODUCT
                        && graph.relation(a).isFree()
                        && graph.relation(b).isFree()
                        && graph.keyedNeighbours(a).intersects(graph.keyedNeighbours(b))) {
                    graph.add(new Edge(left, right, false));
                }
            }
        }
    }

    /** The largest sets that edges can join, but for those that wait for relations from several of the others. */
    private static List<ImmutableBitSet> freeComponents(JoinGraph graph) {
        DisjointSets joined = new DisjointSets(graph.size());
        for (boolean grew = true; grew; ) {
            grew = false;
            for (Edge edge : graph.edges()) {
                if (isWhole(edge.left(), joined) && isWhole(edge.right(), joined)) {
                    grew |= joined.union(edge.left().nextSetBit(0), edge.right().nextSetBit(0));
                }
            }
        }
        List<ImmutableBitSet> components = new ArrayList<>();
        boolean[] listed = new boolean[graph.size()];
        for (int i = 0; i < graph.size(); i++) {
            if (graph.relation(i).isFree() && !listed[joined.find(i)]) {
                listed[joined.find(i)] = true;
                components.add(joined.reach(ImmutableBitSet.of(i)));
            }
        }
        return components;
    }

    private static boolean isWhole(ImmutableBitSet side, DisjointSets joined) {
        int component = joined.find(side.nextSetBit(0));
        return side.allMatch(relation -> joined.find(relation) == component);
    }
}
