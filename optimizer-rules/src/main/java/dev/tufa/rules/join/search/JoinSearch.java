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
    /** Trees that cost up to this many times as much as the best are kept as alternatives. */
    private static final double CLOSE_COST = 1.25;

    /** With more subgraphs, a greedy search pays for itself by ruling out those that cost more than its whole tree. */
    private static final int MAX_UNBOUNDED_SUBGRAPHS = 50;

    /** The size of the pieces in which a graph too large for linearized search as a whole is repaired. */
    private static final int REPAIRED_PARTS = 24;

    /**
     * What a search found.
     *
     * @param trees the cheapest tree, and then others close to it in cost
     * @param exact whether no tree that the graph allows was left out
     */
    public record Result(List<JoinTree> trees, boolean exact) {
        public JoinTree best() {
            return trees.get(0);
        }
    }

    private JoinSearch() {}

    /** Adds to the graph the cross products that it needs. */
    public static Result search(JoinGraph graph, SearchOptions options, Cancellation cancellation) {
        CrossProducts.connectComponents(graph);
        if (options.cost() == JoinCost.HASH_JOINS) {
            CrossProducts.connectTiny(graph);
        }
        Joiner joiner = new Joiner(graph, options, cancellation);
        List<JoinTree> leaves = joiner.leaves();
        List<JoinTree> exact =
                graph.size() <= DpHyp.MAX_RELATIONS ? searchAll(joiner, leaves, options.budget()) : List.of();
        if (!exact.isEmpty()) {
            return new Result(exact, true);
        }
        boolean linearizable = LinearizedDp.work(graph.size()) <= options.budget();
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

    /** Returns no trees if the budget does not cover the search. */
    private static List<JoinTree> searchAll(Joiner joiner, List<JoinTree> leaves, long budget) {
        DpHyp search = new DpHyp(joiner, budget);
        if (search.subgraphs() == 0) {
            return List.of();
        }
        JoinTree greedy = search.subgraphs() > MAX_UNBOUNDED_SUBGRAPHS ? GreedySearch.search(joiner, leaves) : null;
        List<JoinTree> trees =
                search.search(leaves, greedy == null ? Double.POSITIVE_INFINITY : greedy.cost() * CLOSE_COST);
        if (trees == null) {
            return List.of();
        }
        // A subtree that is not the cheapest of its set may yet suit the joins above, so the greedy tree can win.
        if (greedy != null && trees.stream().allMatch(tree -> greedy.cost() < tree.cost())) {
            return List.of(greedy);
        }
        trees.sort(Comparator.comparingDouble(JoinTree::cost));
        double close = trees.get(0).cost() * CLOSE_COST;
        return trees.stream().takeWhile(tree -> tree.cost() <= close).toList();
    }

    /** The leaves from end to end if the graph is a chain, whose connected subgraphs are just the runs of that order. */
    private static List<JoinTree> asChain(JoinGraph graph, List<JoinTree> leaves) {
        if (!graph.hyperedges().isEmpty()) {
            return List.of();
        }
        List<JoinTree> chain = new ArrayList<>();
        ImmutableBitSet next = leaves.stream()
                .filter(leaf -> leaf.subset.neighbours.cardinality() == 1)
                .map(JoinTree::relations)
                .findFirst()
                .orElse(ImmutableBitSet.of());
        ImmutableBitSet visited = ImmutableBitSet.of();
        while (next.cardinality() == 1) {
            JoinTree leaf = leaves.get(next.nextSetBit(0));
            chain.add(leaf);
            visited = visited.union(next);
            next = ImmutableBitSet.fromBitSet(leaf.subset.neighbours).except(visited);
        }
        return chain.size() == leaves.size() ? chain : List.of();
    }
}
