package dev.tufa.rules.join.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Orders trees for a left-deep plan by the algorithm of Ibaraki and Kameda, and Krishnamurthy, Boral and Zaniolo. It is
 * optimal for an acyclic graph with independent predicates, so it runs on a spanning tree of the most selective edges.
 */
final class Ikkbz {
    private record Link(int from, int to, double selectivity) {}

    /**
     * Parts that stay next to each other.
     *
     * @param growth the rows that the run returns for each row that it receives
     * @param cost the rows that all its joins return for each row that it receives
     */
    private record Run(List<JoinTree> parts, double growth, double cost) {
        double rank() {
            return (growth - 1) / cost;
        }

        Run then(Run next) {
            List<JoinTree> both = new ArrayList<>(parts);
            both.addAll(next.parts);
            return new Run(both, bounded(growth * next.growth), bounded(cost + growth * next.cost));
        }
    }

    private final List<JoinTree> parts;
    private final List<List<Link>> links = new ArrayList<>();

    private Ikkbz(JoinGraph graph, List<JoinTree> parts) {
        this.parts = parts;
        parts.forEach(part -> links.add(new ArrayList<>()));
        List<Link> candidates = candidates(graph);
        candidates.sort(Comparator.comparingDouble(Link::selectivity));
        DisjointSets spanned = new DisjointSets(parts.size());
        for (Link link : candidates) {
            if (spanned.union(link.from, link.to)) {
                links.get(link.from).add(link);
                links.get(link.to).add(new Link(link.to, link.from, link.selectivity));
            }
        }
    }

    /** The best sequence of these disjoint trees; empty if the listed edges do not span them. */
    static List<JoinTree> sequence(JoinGraph graph, List<JoinTree> parts) {
        return new Ikkbz(graph, parts).bestSequence();
    }

    private List<Link> candidates(JoinGraph graph) {
        int[] partOf = new int[graph.size()];
        Arrays.fill(partOf, -1);
        for (int i = 0; i < parts.size(); i++) {
            for (int relation : parts.get(i).relations()) {
                partOf[relation] = i;
            }
        }
        List<Link> candidates = new ArrayList<>();
        for (Edge edge : graph.edges()) {
            int from = partOf[last(edge.left())];
            int to = partOf[last(edge.right())];
            if (from >= 0 && to >= 0 && from != to) {
                candidates.add(new Link(from, to, graph.selectivity(edge)));
            }
        }
        return candidates;
    }

    /** The relation that stands for a side of a hyperedge: dependent relations come after what they require. */
    private static int last(ImmutableBitSet side) {
        return side.length() - 1;
    }

    private List<JoinTree> bestSequence() {
        List<JoinTree> best = List.of();
        double bestCost = Double.POSITIVE_INFINITY;
        for (int root = 0; root < parts.size(); root++) {
            if (parts.get(root).subset.pending != Subset.NONE) {
                continue;
            }
            List<JoinTree> sequence = new ArrayList<>(List.of(parts.get(root)));
            double rows = parts.get(root).rows();
            double cost = 0;
            PriorityQueue<Run> runs = runsBelow(root, -1);
            for (Run run = runs.poll(); run != null; run = runs.poll()) {
                sequence.addAll(run.parts);
                cost += rows * run.cost;
                rows = bounded(rows * run.growth);
            }
            if (cost < bestCost && sequence.size() == parts.size()) {
                best = sequence;
                bestCost = cost;
            }
        }
        return best;
    }

    /** The descendants of a part, as runs whose order of rank puts each part after its parent. */
    private PriorityQueue<Run> runsBelow(int part, int parent) {
        PriorityQueue<Run> merged = new PriorityQueue<>(Comparator.comparingDouble(Run::rank));
        for (Link link : links.get(part)) {
            if (link.to == parent) {
                continue;
            }
            PriorityQueue<Run> below = runsBelow(link.to, part);
            double growth = bounded(link.selectivity * parts.get(link.to).rows());
            Run head = new Run(List.of(parts.get(link.to)), growth, growth);
            while (!below.isEmpty() && below.element().rank() <= head.rank()) {
                head = head.then(below.remove());
            }
            below.add(head);
            if (below.size() > merged.size()) {
                below.addAll(merged);
                merged = below;
            } else {
                merged.addAll(below);
            }
        }
        return merged;
    }

    private static double bounded(double value) {
        return Math.max(1e-100, Math.min(value, 1e100));
    }
}
