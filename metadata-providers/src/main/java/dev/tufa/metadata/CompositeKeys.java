package dev.tufa.metadata;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Corrects joins on several columns at once. Such columns seldom vary independently: an order line names one of the
 * few suppliers of its part, not any supplier.
 */
final class CompositeKeys {
    private record Link(int a, int b, double logFactor) {}

    /** Bounds the pairs to look at where very many relations share their keys. */
    private static final int MAX_PARTNERS = 16;

    private static final double NEARLY_UNIQUE = 0.8;

    private final JoinGraph graph;
    private final List<Link> links = new ArrayList<>();

    CompositeKeys(JoinGraph graph) {
        this.graph = graph;
        Map<List<Integer>, List<KeyClass>> shared = new LinkedHashMap<>();
        for (KeyClass keys : graph.classes) {
            int[] relations = keys.members().stream()
                    .mapToInt(KeyClass.Member::relation)
                    .distinct()
                    .sorted()
                    .toArray();
            for (int i = 0; i < relations.length; i++) {
                for (int j = Math.max(0, i - MAX_PARTNERS); j < i; j++) {
                    shared.computeIfAbsent(List.of(relations[j], relations[i]), pair -> new ArrayList<>())
                            .add(keys);
                }
            }
        }
        shared.forEach((pair, classes) -> {
            double factor = classes.size() > 1 ? logFactor(pair.get(0), pair.get(1), classes) : 0;
            if (factor != 0) {
                links.add(new Link(pair.get(0), pair.get(1), factor));
            }
        });
        links.sort(Comparator.comparingDouble(link -> -link.logFactor()));
    }

    /** How many times more pairs of rows agree than independent columns would. */
    private double logFactor(int a, int b, List<KeyClass> classes) {
        double independent = 0;
        double widest = 1;
        for (KeyClass keys : classes) {
            double domain = Math.max(member(keys, a).domain(), member(keys, b).domain());
            independent += Math.log(domain);
            widest = Math.max(widest, domain);
        }
        Combinations first = combinations(a, classes);
        Combinations second = combinations(b, classes);
        double joint = Math.log(Math.max(first.count(), second.count()));
        if (first.unique() != second.unique()) {
            joint = Math.log(first.unique() ? first.count() : second.count());
        } else if (!first.unique() && !first.mayBeKey() && !second.mayBeKey() && !sameColumns(a, b, classes)) {
            // With no key on either side, neither need contain the other.
            joint = (joint + independent) / 2;
        }
        return Math.max(0, independent - Math.max(joint, Math.log(widest)));
    }

    /** Whether both relations take each column from the same column of the same table, as when a query meets itself. */
    private boolean sameColumns(int a, int b, List<KeyClass> classes) {
        return classes.stream()
                .allMatch(keys -> graph.columns.fingerprint(member(keys, a).column())
                        == graph.columns.fingerprint(member(keys, b).column()));
    }

    /**
     * How many combinations of values a relation's columns draw on, whether each is sure to name one row, and whether
     * each seems to in a table that declares no key.
     */
    private record Combinations(double count, boolean unique, boolean mayBeKey) {}

    private Combinations combinations(int relation, List<KeyClass> classes) {
        List<Integer> columns =
                classes.stream().map(keys -> member(keys, relation).column()).toList();
        ImmutableBitSet local = ImmutableBitSet.of(Lists.transform(columns, graph.columns::local));
        Estimate estimate = graph.relation(relation);
        double groups = estimate.groups(local);
        boolean unique = groups >= NEARLY_UNIQUE * estimate.rows();
        // Filters thin the combinations that are present, not those that the other side may name.
        double tableRows = estimate.rows();
        boolean keyless = true;
        for (int column : columns) {
            Origin origin = graph.columns.origin(column);
            tableRows = Math.max(tableRows, origin == null ? 0 : origin.table().rows());
            keyless &= origin == null || !origin.table().hasKey();
        }
        double count = combinationsInTable(columns).orElse(unique ? tableRows : groups);
        for (KeyClass keys : classes) {
            count *= member(keys, relation).narrowed();
        }
        return new Combinations(Math.max(groups, count), estimate.isUnique(local), unique && keyless);
    }

    /** The combinations in the whole of the one table that the columns come from, if there is one. */
    private OptionalDouble combinationsInTable(List<Integer> columns) {
        List<Origin> origins = columns.stream()
                .map(graph.columns::origin)
                .filter(Objects::nonNull)
                .toList();
        if (origins.size() < columns.size()
                || origins.stream().map(Origin::table).distinct().count() > 1) {
            return OptionalDouble.empty();
        }
        Estimate table = new ScanEstimate(origins.get(0).table(), Lists.transform(origins, Origin::column));
        return OptionalDouble.of(table.groups(ImmutableBitSet.range(origins.size())));
    }

    private static KeyClass.Member member(KeyClass keys, int relation) {
        return keys.members().stream()
                .filter(member -> member.relation() == relation)
                .findFirst()
                .orElseThrow();
    }

    /** The logarithm of the correction for a set: that of the strongest links that close no cycle. */
    double logFactor(BitSet set) {
        double sum = 0;
        int[] leader = null;
        for (Link link : links) {
            if (set.get(link.a()) && set.get(link.b())) {
                if (leader == null) {
                    leader = new int[graph.size()];
                    Arrays.setAll(leader, relation -> relation);
                }
                int a = root(leader, link.a());
                int b = root(leader, link.b());
                if (a != b) {
                    leader[a] = b;
                    sum += link.logFactor();
                }
            }
        }
        return sum;
    }

    private static int root(int[] leader, int relation) {
        int root = relation;
        while (leader[root] != root) {
            leader[root] = leader[leader[root]];
            root = leader[root];
        }
        return root;
    }
}
