package dev.tufa.metadata;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The subsets of a join whose true rows history knows. Larger subsets inherit their corrections. */
final class LearntJoins {
    private static final int MAX_MATCHES = 8;

    private record Correction(BitSet set, double logFactor) {}

    /** The largest sets first, as they hold what the smaller ones within them would add. */
    private final List<Correction> corrections = new ArrayList<>();

    /** @param logRows the logarithm of a set's rows as estimated without history */
    LearntJoins(JoinGraph graph, @Nullable History history, ToDoubleFunction<BitSet> logRows) {
        if (history == null) {
            return;
        }
        Map<Long, List<Integer>> named = new LinkedHashMap<>();
        for (int relation = 0; relation < graph.size(); relation++) {
            named.computeIfAbsent(graph.relation(relation).fingerprint(), name -> new ArrayList<>())
                    .add(relation);
        }
        for (long name : named.keySet()) {
            for (Subplan known : history.joinsLedBy(name)) {
                for (BitSet set : setsOf(known.joined(), named)) {
                    Sourced rows = graph.subplan(set).equals(known) ? history.rows(known.fingerprint()) : null;
                    if (rows != null) {
                        corrections.add(
                                new Correction(set, Math.log(Math.max(1, rows.value())) - logRows.applyAsDouble(set)));
                    }
                }
            }
        }
        corrections.sort(Comparator.comparingInt(correction -> -correction.set().cardinality()));
    }

    /** The sets of relations that have these fingerprints: several where a table is joined more than once. */
    private static Set<BitSet> setsOf(List<Long> names, Map<Long, List<Integer>> named) {
        Set<BitSet> sets = Set.of(new BitSet());
        for (long name : names) {
            Set<BitSet> larger = new LinkedHashSet<>();
            for (BitSet set : sets) {
                for (int relation : named.getOrDefault(name, List.of())) {
                    if (!set.get(relation) && larger.size() < MAX_MATCHES) {
                        BitSet grown = (BitSet) set.clone();
                        grown.set(relation);
                        larger.add(grown);
                    }
                }
            }
            sets = larger;
        }
        return sets;
    }

    boolean knows(BitSet set) {
        return corrections.stream().anyMatch(correction -> correction.set().equals(set));
    }

    /** The corrections of known subsets that have no join in common. */
    double logFactor(BitSet set) {
        if (corrections.isEmpty()) {
            return 0;
        }
        double sum = 0;
        BitSet covered = new BitSet();
        for (Correction correction : corrections) {
            if (countIn(correction.set(), set) == correction.set().cardinality()
                    && countIn(correction.set(), covered) <= 1) {
                sum += correction.logFactor();
                covered.or(correction.set());
            }
        }
        return sum;
    }

    private static int countIn(BitSet some, BitSet set) {
        int count = 0;
        for (int relation = some.nextSetBit(0); relation >= 0; relation = some.nextSetBit(relation + 1)) {
            count += set.get(relation) ? 1 : 0;
        }
        return count;
    }
}
