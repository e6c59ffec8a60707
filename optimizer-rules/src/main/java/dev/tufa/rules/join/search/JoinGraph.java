package dev.tufa.rules.join.search;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.apache.calcite.util.ImmutableBitSet;

/** A hypergraph of relations, numbered from zero, whose edges say which joins are allowed. */
public final class JoinGraph {
    /** Keeps products and sums of row counts finite. */
    private static final double MAX_ROWS = 1e150;

    /** A larger clique lists only the edges of its smallest member, as the heuristics read every listed edge. */
    private static final int MAX_LISTED_CLIQUE = 8;

    private final List<Relation> relations;
    private final ToDoubleFunction<BitSet> sizes;
    private final double[] relationRows;
    private final long[] edgeMarks;
    private long nextMark = 1;
    private final List<BitSet> neighbours = new ArrayList<>();
    private final List<BitSet> keyedNeighbours = new ArrayList<>();
    private final List<Edge> edges = new ArrayList<>();
    private final List<Edge> hyperedges = new ArrayList<>();

    /**
     * Starts a graph with the edges of its dependent relations. Each side of a further edge must hold a free relation.
     *
     * @param sizes the rows in the join of a set of relations, whatever its order; it must not change the set
     */
    public JoinGraph(List<Relation> relations, ToDoubleFunction<BitSet> sizes) {
        this.relations = List.copyOf(relations);
        this.sizes = sizes;
        edgeMarks = new long[size()];
        relationRows = new double[size()];
        for (int i = 0; i < size(); i++) {
            relationRows[i] = rows(ImmutableBitSet.of(i).toBitSet());
            neighbours.add(new BitSet());
            keyedNeighbours.add(new BitSet());
        }
        for (int i = 0; i < size(); i++) {
            Relation relation = relations.get(i);
            if (!relation.isFree()) {
                add(new Edge(relation.required(), ImmutableBitSet.of(i), relation.keyed()));
            }
        }
    }

    public void add(Edge edge) {
        if (edge.isSimple()) {
            mark(edge.left().union(edge.right()));
        }
        insert(edge);
    }

    private void mark(ImmutableBitSet ends) {
        ends.forEachInt(relation -> edgeMarks[relation] |= nextMark);
        nextMark <<= 1;
    }

    private void insert(Edge edge) {
        if (!edge.isSimple()) {
            hyperedges.add(edge);
            edges.add(edge);
            return;
        }
        int a = edge.left().nextSetBit(0);
        int b = edge.right().nextSetBit(0);
        if (!neighbours.get(a).get(b)) {
            edges.add(edge);
        }
        link(neighbours, a, b);
        if (edge.keyed()) {
            link(keyedNeighbours, a, b);
        }
    }

    /** Adds a keyed edge between every two of these free relations. */
    public void addClique(ImmutableBitSet members) {
        mark(members);
        int[] all = members.toArray();
        int hub = all.length > MAX_LISTED_CLIQUE ? smallest(all) : -1;
        for (int i = 0; i < all.length; i++) {
            for (int j = 0; j < i; j++) {
                if (hub < 0 || all[i] == hub || all[j] == hub) {
                    insert(new Edge(ImmutableBitSet.of(all[j]), ImmutableBitSet.of(all[i]), true));
                } else {
                    link(neighbours, all[i], all[j]);
                    link(keyedNeighbours, all[i], all[j]);
                }
            }
        }
    }

    private int smallest(int[] members) {
        int best = members[0];
        for (int member : members) {
            if (rows(member) < rows(best)) {
                best = member;
            }
        }
        return best;
    }

    private static void link(List<BitSet> adjacency, int a, int b) {
        adjacency.get(a).set(b);
        adjacency.get(b).set(a);
    }

    public int size() {
        return relations.size();
    }

    public double rows(int relation) {
        return relationRows[relation];
    }

    public double rows(ImmutableBitSet set) {
        return set.cardinality() == 1 ? rows(set.nextSetBit(0)) : rows(set.toBitSet());
    }

    double rows(BitSet set) {
        return Math.min(sizes.applyAsDouble(set), MAX_ROWS);
    }

    /** The share of the pairs of rows of an edge's two sides that its join returns. */
    double selectivity(Edge edge) {
        return rows(edge.left().union(edge.right())) / Math.max(1, rows(edge.left())) / Math.max(1, rows(edge.right()));
    }

    Relation relation(int index) {
        return relations.get(index);
    }

    /** A bit for each of the first 64 simple edges and cliques that touches the relation. */
    long edgeMarks(int relation) {
        return edgeMarks[relation];
    }

    BitSet neighbours(int relation) {
        return neighbours.get(relation);
    }

    BitSet keyedNeighbours(int relation) {
        return keyedNeighbours.get(relation);
    }

    /** Enough edges to connect whatever the graph connects. */
    List<Edge> edges() {
        return edges;
    }

    List<Edge> hyperedges() {
        return hyperedges;
    }
}
