package dev.tufa.rules.join.search;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.closeTo;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThan;
import static org.hamcrest.Matchers.lessThanOrEqualTo;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tufa.spi.Cancellation;
import dev.tufa.spi.TufaException;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;
import org.junit.jupiter.api.Test;

class JoinSearchTest {
    private static final long RAISED_BUDGET = 10_000_000;

    @Test
    void equalsBruteForceOnRandomHypergraphs() {
        for (int seed = 0; seed < 400; seed++) {
            RandomGraph random = new RandomGraph(2 + seed % 8, seed);
            JoinGraph graph = (seed % 3 == 0 ? random : random.tree())
                    .extraEdges(seed % 11, 1 + seed % 3 + seed % 2)
                    .graph();
            JoinSearch.Result found = search(graph, SearchOptions.DEFAULT_BUDGET);
            double optimum = bruteForce(graph);
            assertThat("seed " + seed, found.exact(), is(true));
            assertThat("seed " + seed, checkedCost(graph, found.best()), closeTo(optimum, optimum * 1e-9));
        }
    }

    @Test
    void heuristicsBuildOnlyAllowedJoins() {
        for (int seed = 0; seed < 200; seed++) {
            RandomGraph random = new RandomGraph(3 + seed % 40, seed);
            JoinGraph graph = (seed % 2 == 0 ? random : random.tree())
                    .extraEdges(seed % 30, 1 + seed % 3)
                    .graph();
            JoinTree tree = search(graph, 0).best();
            assertThat(tree.relations(), is(ImmutableBitSet.range(graph.size())));
            assertThat("seed " + seed, checkedCost(graph, tree), closeTo(tree.cost(), tree.cost() * 1e-9));
        }
    }

    @Test
    void heuristicsComeCloseToTheOptimumOnTrees() {
        double logRatios = 0;
        int graphs = 40;
        for (int seed = 0; seed < graphs; seed++) {
            RandomGraph random = new RandomGraph(14, seed).tree();
            JoinSearch.Result heuristic = search(random.graph(), 500);
            assertThat(heuristic.exact(), is(false));
            logRatios += Math.log(heuristic.best().cost()
                    / search(random.graph(), RAISED_BUDGET).best().cost());
        }
        assertThat(Math.exp(logRatios / graphs), lessThan(1.05));
    }

    @Test
    void theLinearOrderIsOptimalAmongLeftDeepOrdersOfATree() {
        for (int seed = 0; seed < 50; seed++) {
            JoinGraph graph = new RandomGraph(7, seed).tree().graph();
            Joiner joiner = new Joiner(graph, new SearchOptions(JoinCost.OUTPUT_ROWS, 0, 0), new Cancellation());
            List<JoinTree> leaves = joiner.leaves();
            double cost = Ikkbz.sequence(graph, leaves).stream()
                    .reduce(joiner::join)
                    .orElseThrow()
                    .cost();
            for (JoinTree first : leaves) {
                assertThat(cost, lessThanOrEqualTo(bestLeftDeep(joiner, leaves, first) * (1 + 1e-9)));
            }
        }
    }

    @Test
    void aLongChainIsExact() {
        assertThat(
                search(new RandomGraph(110, 1).chain().graph(), SearchOptions.DEFAULT_BUDGET)
                        .exact(),
                is(true));
    }

    @Test
    void aChainGetsTheSameCostFromBothExactSearches() {
        RandomGraph chain = new RandomGraph(30, 2).chain();
        JoinSearch.Result linearized = search(chain.graph(), LinearizedDp.work(30));
        double optimum = search(chain.graph(), RAISED_BUDGET).best().cost();
        assertThat(linearized.exact(), is(true));
        assertThat(linearized.best().cost(), closeTo(optimum, optimum * 1e-9));
    }

    @Test
    void theBudgetDecidesWhetherASearchIsExact() {
        for (RandomGraph random : List.of(new RandomGraph(16, 3).star(), new RandomGraph(14, 4).clique())) {
            assertThat(search(random.graph(), SearchOptions.DEFAULT_BUDGET).exact(), is(false));
            assertThat(search(random.graph(), RAISED_BUDGET).exact(), is(true));
        }
    }

    @Test
    void ordersAThousandRelationsWithFewEstimates() {
        for (boolean clique : List.of(true, false)) {
            int[] estimates = {0};
            JoinGraph graph = new JoinGraph(Collections.nCopies(1000, Relation.PLAIN), set -> {
                estimates[0]++;
                return Math.pow(10, set.cardinality());
            });
            if (clique) {
                graph.addClique(ImmutableBitSet.range(1000));
            }
            assertThat(search(graph, SearchOptions.DEFAULT_BUDGET).best().relations(), is(ImmutableBitSet.range(1000)));
            assertThat(estimates[0], lessThan(40_000));
        }
    }

    @Test
    void stopsWhenCancelled() {
        Cancellation cancellation = new Cancellation();
        cancellation.cancel();
        JoinGraph graph = new RandomGraph(5, 0).tree().graph();
        assertThrows(
                TufaException.class,
                () -> JoinSearch.search(graph, new SearchOptions(JoinCost.HASH_JOINS, 1000, 0), cancellation));
    }

    private static JoinSearch.Result search(JoinGraph graph, long budget) {
        return JoinSearch.search(graph, new SearchOptions(JoinCost.OUTPUT_ROWS, budget, 0), new Cancellation());
    }

    private static double bestLeftDeep(Joiner joiner, List<JoinTree> leaves, JoinTree start) {
        return leaves.stream()
                .filter(leaf -> !start.relations().contains(leaf.relations()) && joiner.connected(start, leaf))
                .mapToDouble(leaf -> bestLeftDeep(joiner, leaves, joiner.join(start, leaf)))
                .min()
                .orElse(start.cost());
    }

    /** Tries every split of every set. */
    private static double bruteForce(JoinGraph graph) {
        double[] costs = new double[1 << graph.size()];
        for (int set = 1; set < costs.length; set++) {
            costs[set] = Integer.bitCount(set) == 1 ? 0 : Double.POSITIVE_INFINITY;
            for (int part = (set - 1) & set; part != 0; part = (part - 1) & set) {
                double inputs = costs[part] + costs[set ^ part];
                if (Double.isFinite(inputs)
                        && allows(graph, ImmutableBitSet.valueOf(part), ImmutableBitSet.valueOf(set ^ part))) {
                    costs[set] = Math.min(costs[set], inputs + graph.rows(ImmutableBitSet.valueOf(set)));
                }
            }
        }
        return costs[costs.length - 1];
    }

    private static double checkedCost(JoinGraph graph, JoinTree tree) {
        if (tree.isLeaf()) {
            return 0;
        }
        assertThat(allows(graph, tree.left().relations(), tree.right().relations()), is(true));
        return checkedCost(graph, tree.left()) + checkedCost(graph, tree.right()) + graph.rows(tree.relations());
    }

    private static boolean allows(JoinGraph graph, ImmutableBitSet a, ImmutableBitSet b) {
        return graph.edges().stream().anyMatch(edge -> edge.connects(a, b));
    }
}
