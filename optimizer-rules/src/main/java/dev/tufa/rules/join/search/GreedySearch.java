package dev.tufa.rules.join.search;

import java.util.ArrayList;
import java.util.List;

/** Joins, again and again, the two connected trees whose join looks smallest (Fegaras's greedy operator ordering). */
final class GreedySearch {
    private record Candidate(Edge edge, int left, int right, double selectivity) {}

    private GreedySearch() {}

    /** Makes one estimate for each edge and one for each join, so that a star of thousands is still quick. */
    static JoinTree search(Joiner joiner, List<JoinTree> leaves) {
        JoinGraph graph = joiner.graph();
        List<Candidate> open = new ArrayList<>();
        for (Edge edge : graph.edges()) {
            open.add(new Candidate(
                    edge, edge.left().nextSetBit(0), edge.right().nextSetBit(0), graph.selectivity(edge)));
        }
        List<JoinTree> trees = new ArrayList<>(leaves);
        DisjointSets joined = new DisjointSets(leaves.size());
        for (int step = 1; step < leaves.size(); step++) {
            open.removeIf(candidate -> joined.find(candidate.left) == joined.find(candidate.right));
            int bestLeft = -1;
            int bestRight = -1;
            double fewest = Double.POSITIVE_INFINITY;
            for (Candidate candidate : open) {
                int left = joined.find(candidate.left);
                int right = joined.find(candidate.right);
                double rows = trees.get(left).rows()
                        * candidate.selectivity
                        * trees.get(right).rows();
                if ((bestLeft < 0 || rows < fewest)
                        && candidate.edge.connects(
                                trees.get(left).relations(), trees.get(right).relations())) {
                    bestLeft = left;
                    bestRight = right;
                    fewest = rows;
                }
            }
            trees.set(bestLeft, joiner.join(trees.get(bestLeft), trees.get(bestRight)));
            joined.union(bestLeft, bestRight);
        }
        return trees.get(joined.find(0));
    }
}
