package dev.tufa.metadata.gather;

import com.google.common.collect.Lists;
import dev.tufa.spi.data.Vector;
import dev.tufa.spi.rex.BoxedValues;
import dev.tufa.spi.statistics.ColumnStatistics;
import dev.tufa.spi.statistics.FrequentValues;
import dev.tufa.spi.table.ColumnFacts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Makes a column's statistics from the counts of its values and a sample of them. */
final class ColumnSummary {
    private static final int MAX_FREQUENT = 512;
    private static final int BUCKETS = 128;

    private ColumnSummary() {}

    /** @param counter null for a key, whose values need no counting */
    static ColumnStatistics of(
            @Nullable ValueCounter counter,
            Vector sample,
            ColumnFacts facts,
            RelDataType type,
            long rows,
            double width) {
        Comparator<Object> order = BoxedValues.comparator(type);
        double distinct =
                counter == null ? (double) rows : Math.min(counter.distinct(), (double) (rows - counter.nulls()));
        FrequentValues frequent = counter == null ? FrequentValues.NONE : frequent(counter, order, rows);
        double nullShare = counter == null || rows == 0 ? 0 : (double) counter.nulls() / (double) rows;
        return new ColumnStatistics(nullShare, distinct, width, frequent, histogram(sample, frequent, facts, order));
    }

    /**
     * A column's statistics once its table has grown a little. If the greatest value rose too, the new rows are taken
     * to lie above the old ones, as times and serial numbers do; else a filter for the latest rows would find none.
     */
    static ColumnStatistics extended(ColumnStatistics old, double growth, long greatest) {
        List<Object> bounds = new ArrayList<>(old.histogram());
        if (bounds.isEmpty() || !(bounds.get(bounds.size() - 1) instanceof Long before) || greatest <= before) {
            return old;
        }
        double oldBuckets = bounds.size() - 1.0;
        long added = Math.max(1, Math.round(Math.min(BUCKETS, oldBuckets * growth / old.restShare())));
        for (long bucket = added - 1; bucket >= 0; bucket--) {
            bounds.add(Math.max(
                    before,
                    greatest - (long) (((double) greatest - (double) before) * (double) bucket / (double) added)));
        }
        FrequentValues frequent = old.frequent();
        double[] shares = IntStream.range(0, frequent.size())
                .mapToDouble(i -> frequent.share(i) / (1 + growth))
                .toArray();
        return new ColumnStatistics(
                old.nullShare() / (1 + growth),
                old.distinct() + Math.max(1, old.distinct() * growth),
                old.width(),
                new FrequentValues(frequent.values(), shares),
                bounds);
    }

    /** All the values if they are few, else those clearly more frequent than the average. */
    private static FrequentValues frequent(ValueCounter counter, Comparator<Object> order, long rows) {
        double mean = (double) (rows - counter.nulls()) / Math.max(1, counter.distinct());
        double least = counter.distinct() <= MAX_FREQUENT ? 0 : 1.25 * mean + 2 * Math.sqrt(mean);
        List<Integer> chosen = IntStream.range(0, counter.size())
                .filter(i -> counter.count(i) > least)
                .boxed()
                .sorted(Comparator.comparingLong(i -> -counter.count(i)))
                .limit(MAX_FREQUENT)
                .sorted(Comparator.comparing(counter::value, order))
                .toList();
        return new FrequentValues(
                Lists.transform(chosen, counter::value),
                chosen.stream()
                        .mapToDouble(i -> (double) counter.count(i) / (double) rows)
                        .toArray());
    }

    private static List<Object> histogram(
            Vector sample, FrequentValues frequent, ColumnFacts facts, Comparator<Object> order) {
        Set<Object> known = new HashSet<>(frequent.values());
        List<Object> rest = new ArrayList<>();
        for (int row = 0; row < sample.capacity(); row++) {
            Object value = sample.get(row);
            if (value != null && !known.contains(value)) {
                rest.add(value);
            }
        }
        if (frequent.size() > 0) {
            rest.add(frequent.values().get(0));
            rest.add(frequent.values().get(frequent.size() - 1));
        }
        if (facts.min() != null && facts.max() != null) {
            rest.add(facts.min());
            rest.add(facts.max());
        }
        if (rest.isEmpty()) {
            return List.of();
        }
        rest.sort(order);
        int buckets = Math.max(1, Math.min(BUCKETS, rest.size() - 1));
        return IntStream.rangeClosed(0, buckets)
                .mapToObj(bound -> rest.get(bound * (rest.size() - 1) / buckets))
                .toList();
    }
}
