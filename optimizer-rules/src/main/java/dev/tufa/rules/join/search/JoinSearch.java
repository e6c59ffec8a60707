package dev.tufa.rules.join.search;

import dev.tufa.spi.Cancellation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Orders a join graph by the best algorithm that its shape allows within a budget (Neumann and Radke, "Adaptive
 * Optimization of Very Large Join Queries"). There is always a result, and the same one on every run.
 */
public final class JoinSearch {
    /** The pairs of inputs that one search may cost, unless told otherwise. */
    public static final long DEFAULT_BUDGET = 300_000;

    /** The size of the pieces in which a graph too large for linearized search as a whole is repaired. */
    private static final int REPAIRED_PARTS = 24;

    /**
     * What a search found.
     *
     * @param trees at least one tree, the cheapest first
     * @param exact whether no tree that the graph allows was left out
     */
    public record Result(List<JoinTree> trees, boolean exact) {
        public JoinTree best() {
            return trees.get(0);
        }
    }

    private JoinSearch() {}

    /** Adds to the graph the cross products that it needs. */
    public static Result search(JoinGraph graph, JoinCost cost, long budget, Cancellation cancellation) {
        CrossProducts.connectComponents(graph);
        if (cost == JoinCost.HASH_JOINS) {
            CrossProducts.connectTiny(graph);
        }
        Joiner joiner = new Joiner(graph, cost, cancellation);
        List<JoinTree> leaves = joiner.leaves();
        if (graph.size() <= DpHyp.MAX_RELATIONS) {
            List<JoinTree> trees = new ArrayList<>(new DpHyp(joiner, budget).search(leaves));
            if (!trees.isEmpty()) {
                trees.sort(Comparator.comparingDouble(JoinTree::cost));
                return new Result(trees, true);
            }
        }
        boolean linearizable = LinearizedDp.work(graph.size()) <= budget;
        if (linearizable) {
            List<JoinTree> chain = asChain(graph, leaves);
            JoinTree tree = chain.isEmpty() ? null : LinearizedDp.search(joiner, chain);
            if (tree != null) {
                return new Result(List.of(tree), true);
            }
        }
        JoinTree greedy = GreedySearch.search(joiner, leaves);
        PiecewiseRepair repair = new PiecewiseRepair(joiner, linearizable ? graph.size() : REPAIRED_PARTS);
        return new Result(List.of(repair.repair(greedy)), false);
    }

    /** The leaves from end to end if the graph is a chain, whose connected subgraphs are just the runs of that order. */
    private static List<JoinTree> asChain(JoinGraph graph, List<JoinTree> leaves) {
        if (!graph.hyperedges().isEmpty()) {
            return List.of();
        }
        List<JoinTree> chain = new ArrayList<>();
        ImmutableBitSet next = leaves.stream()
                .filter(leaf -> leaf.subset.neighbours().cardinality() == 1)
                .map(JoinTree::relations)
                .findFirst()
                .orElse(ImmutableBitSet.of());
        ImmutableBitSet visited = ImmutableBitSet.of();
        while (next.cardinality() == 1) {
            JoinTree leaf = leaves.get(next.nextSetBit(0));
            chain.add(leaf);
            visited = visited.union(next);
            next = leaf.subset.neighbours().except(visited);
        }
        return chain.size() == leaves.size() ? chain : List.of();
    }
}
