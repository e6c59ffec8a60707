package dev.tufa.metadata;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.tufa.spi.Evaluator;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * Columns that a join makes equal. Among those present, the one with the fewest values is taken to hold only values
 * that the others hold too, so each of the others keeps one row in as many as it has values.
 */
final class KeyClass {
    /**
     * @param column the position among all the relations' columns
     * @param domain how many values it draws on
     * @param narrowed the share of its values that are left in a set of keys that another member lies within too
     * @param present the share of its rows that can match at all
     */
    record Member(int relation, int column, double domain, double narrowed, double present, Source source) {}

    private final JoinedColumns columns;
    private final List<Member> members;
    private final int[] relations;
    private final Source source;

    /** By member, once asked for. */
    private long[] fingerprints = {};

    /** By member: the logarithm of the share of its rows that match one value of an earlier member. */
    private final double[] logMatching;

    private final double[] logPresent;

    KeyClass(JoinedColumns columns, List<Integer> equated, boolean nullsMatch, Evaluator evaluator) {
        this.columns = columns;
        members = describe(equated, nullsMatch);
        boolean keysOnly = members.stream().allMatch(member -> member.source() == Source.KEYS);
        boolean guessed = members.stream().anyMatch(member -> member.source() == Source.GUESS);
        source = keysOnly ? Source.KEYS : guessed ? Source.GUESS : Source.DISTINCT_COUNTS;
        relations = members.stream().mapToInt(Member::relation).toArray();
        logMatching = members.stream()
                .mapToDouble(member -> Math.log(matching(member, evaluator)))
                .toArray();
        logPresent = members.stream()
                .mapToDouble(member -> Math.log(member.present()))
                .toArray();
    }

    private List<Member> describe(List<Integer> equated, boolean nullsMatch) {
        double keyDomain = equated.stream()
                .map(columns::column)
                .filter(column -> column.source() == Source.KEYS)
                .mapToDouble(ColumnEstimate::domain)
                .max()
                .orElse(0);
        Multiset<Long> keySets = keySets(equated);
        List<Member> described = new ArrayList<>();
        for (int column : equated) {
            ColumnEstimate estimate = columns.column(column);
            double narrowed = keySets.isEmpty() ? 1 : narrowed(column, keySets);
            // A column of which nothing is known most likely refers to the key that it is joined with.
            boolean refers = estimate.source() == Source.GUESS && keyDomain > 0;
            described.add(new Member(
                    columns.relationOf(column),
                    column,
                    refers ? keyDomain : Math.max(estimate.distinct(), estimate.domain() * narrowed),
                    narrowed,
                    nullsMatch ? 1 : Math.max(1e-9, 1 - estimate.nullShare()),
                    refers ? Source.KEYS : estimate.source()));
        }
        described.sort(Comparator.comparingDouble(Member::domain).thenComparingInt(Member::column));
        return described;
    }

    /** Each set of keys, once for each column that lies within it. Filtered tables seldom share one, and are common. */
    private Multiset<Long> keySets(List<Integer> equated) {
        Multiset<Long> keySets = HashMultiset.create();
        if (equated.stream().anyMatch(column -> columns.owner(column).selection() == null)) {
            equated.forEach(column -> keySets.addAll(columns.keySets(column).keySet()));
        }
        return keySets;
    }

    private double narrowed(int column, Multiset<Long> keySets) {
        return columns.keySets(column).entrySet().stream()
                .filter(set -> keySets.count(set.getKey()) > 1)
                .mapToDouble(Map.Entry::getValue)
                .min()
                .orElse(1);
    }

    private double matching(Member member, Evaluator evaluator) {
        Member first = members.get(0);
        KeyOverlap overlap = member == first || member.narrowed() < 1
                ? null
                : KeyOverlap.of(
                        columns.owner(member.column()),
                        columns.local(member.column()),
                        columns.owner(first.column()),
                        columns.local(first.column()),
                        evaluator);
        if (overlap == null) {
            return member.present() / member.domain();
        }
        Coverage within = overlap.coverage();
        return Math.max(1e-12, within.share()) / Math.max(within.distinct(), first.domain());
    }

    /** In ascending order of their domains. */
    List<Member> members() {
        return members;
    }

    /** The logarithm of the share of all combinations of a set's rows that agree on this class. */
    double logSelectivity(BitSet set) {
        double sum = 0;
        int first = -1;
        boolean several = false;
        for (int i = 0; i < relations.length; i++) {
            if (set.get(relations[i])) {
                several |= first >= 0 && relations[i] != relations[first];
                sum += first < 0 ? logPresent[i] : logMatching[i];
                first = first < 0 ? i : first;
            }
        }
        return several ? sum : 0;
    }

    Source source(BitSet set) {
        int present = 0;
        for (int i = 0; i < relations.length && present < 2; i++) {
            present += set.get(relations[i]) ? 1 : 0;
        }
        return present < 2 ? Source.EXACT : source;
    }

    long fingerprint(BitSet set) {
        if (fingerprints.length == 0) {
            fingerprints = members.stream()
                    .mapToLong(member -> columns.fingerprint(member.column()))
                    .toArray();
        }
        long sum = 0;
        int present = 0;
        for (int i = 0; i < relations.length; i++) {
            if (set.get(relations[i])) {
                present++;
                sum += fingerprints[i];
            }
        }
        return present < 2 ? 0 : Fingerprints.of(sum, present);
    }
}
