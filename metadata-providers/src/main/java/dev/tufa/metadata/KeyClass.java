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
    private final List<Member> members = new ArrayList<>();
    private final int[] relations;

    /** By member: the logarithm of the share of its rows that match one value of an earlier member. */
    private final double[] logMatching;

    private final double[] logPresent;

    KeyClass(JoinedColumns columns, List<Integer> equated, boolean nullsMatch, Evaluator evaluator) {
        this.columns = columns;
        // A column of which nothing is known most likely refers to the key that it is joined with.
        double keyDomain = 0;
        for (int column : equated) {
            ColumnEstimate estimate = columns.column(column);
            keyDomain = Math.max(keyDomain, estimate.source() == Source.KEYS ? estimate.domain() : 0);
        }
        Multiset<Long> keySets = HashMultiset.create();
        boolean plainTables =
                equated.stream().allMatch(column -> columns.owner(column).selection() != null);
        for (int column : plainTables ? List.<Integer>of() : equated) {
            keySets.addAll(columns.keySets(column).keySet());
        }
        for (int column : equated) {
            double narrowed = keySets.isEmpty()
                    ? 1
                    : columns.keySets(column).entrySet().stream()
                            .filter(set -> keySets.count(set.getKey()) > 1)
                            .mapToDouble(Map.Entry::getValue)
                            .min()
                            .orElse(1);
            ColumnEstimate estimate = columns.column(column);
            boolean refers = estimate.source() == Source.GUESS && keyDomain > 0;
            members.add(new Member(
                    columns.relationOf(column),
                    column,
                    refers ? keyDomain : Math.max(estimate.distinct(), estimate.domain() * narrowed),
                    narrowed,
                    nullsMatch ? 1 : Math.max(1e-9, 1 - estimate.nullShare()),
                    refers ? Source.KEYS : estimate.source()));
        }
        members.sort(Comparator.comparingDouble(Member::domain).thenComparingInt(Member::column));
        relations = members.stream().mapToInt(Member::relation).toArray();
        logMatching = members.stream()
                .mapToDouble(member -> Math.log(matching(member, evaluator)))
                .toArray();
        logPresent = members.stream()
                .mapToDouble(member -> Math.log(member.present()))
                .toArray();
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
        Source source = Source.EXACT;
        int present = 0;
        for (Member member : members) {
            if (set.get(member.relation())) {
                present++;
                source = source.weakest(member.source() == Source.GUESS ? Source.GUESS : Source.DISTINCT_COUNTS);
            }
        }
        boolean keysOnly = members.stream().allMatch(member -> member.source() == Source.KEYS);
        return present < 2 ? Source.EXACT : keysOnly ? Source.KEYS : source;
    }

    long fingerprint(BitSet set) {
        long sum = 0;
        int present = 0;
        for (Member member : members) {
            if (set.get(member.relation())) {
                present++;
                sum += columns.fingerprint(member.column());
            }
        }
        return present < 2 ? 0 : Fingerprints.of(sum, present);
    }
}
