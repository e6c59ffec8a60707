package dev.tufa.rules.join.search;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.calcite.util.ImmutableBitSet;

/** A graph of inner joins with random sizes and independent predicates. */
final class RandomGraph {
    private final Random random;
    private final double[] rows;
    private final List<Edge> edges = new ArrayList<>();
    private final List<Double> selectivities = new ArrayList<>();

    RandomGraph(int size, long seed) {
        random = new Random(seed);
        rows = random.doubles(size).map(x -> Math.pow(10, 1 + 4 * x)).toArray();
    }

    /** Links the relations in a random order, so that a search cannot lean on their numbers. */
    RandomGraph chain() {
        List<Integer> order = new ArrayList<>(ImmutableBitSet.range(rows.length).asList());
        Collections.shuffle(order, random);
        for (int i = 1; i < rows.length; i++) {
            link(order.get(i - 1), order.get(i));
        }
        return this;
    }

    RandomGraph star() {
        for (int i = 1; i < rows.length; i++) {
            link(0, i);
        }
        return this;
    }

    RandomGraph tree() {
        for (int i = 1; i < rows.length; i++) {
            link(random.nextInt(i), i);
        }
        return this;
    }

    RandomGraph clique() {
        for (int i = 1; i < rows.length; i++) {
            for (int j = 0; j < i; j++) {
                link(j, i);
            }
        }
        return this;
    }

    /** Adds edges whose sides hold up to {@code width} relations. */
    RandomGraph extraEdges(int count, int width) {
        for (int i = 0; i < count; i++) {
            ImmutableBitSet left = some(width);
            ImmutableBitSet right = some(width).except(left);
            if (!right.isEmpty()) {
                edges.add(new Edge(left, right, true));
                selectivities.add(Math.pow(10, -3 * random.nextDouble()));
            }
        }
        return this;
    }

    private ImmutableBitSet some(int width) {
        return ImmutableBitSet.of(
                random.ints(1 + random.nextInt(width), 0, rows.length).toArray());
    }

    private void link(int a, int b) {
        edges.add(new Edge(ImmutableBitSet.of(a), ImmutableBitSet.of(b), true));
        selectivities.add((0.2 + 2 * random.nextDouble()) / rows[b]);
    }

    double rows(ImmutableBitSet set) {
        double logarithm = 0;
        for (int relation : set) {
            logarithm += Math.log(rows[relation]);
        }
        for (int i = 0; i < edges.size(); i++) {
            if (edges.get(i).connects(set, set)) {
                logarithm += Math.log(selectivities.get(i));
            }
        }
        return Math.exp(logarithm);
    }

    JoinGraph graph() {
        JoinGraph graph = new JoinGraph(
                Collections.nCopies(rows.length, Relation.PLAIN), set -> rows(ImmutableBitSet.fromBitSet(set)));
        edges.forEach(graph::add);
        return graph;
    }
}
