package dev.tufa.metadata;

import dev.tufa.metadata.gather.Keys;
import dev.tufa.spi.statistics.ColumnStatistics;
import dev.tufa.spi.statistics.FrequentValues;
import dev.tufa.spi.statistics.KeyedSample;
import dev.tufa.spi.statistics.RowSample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.util.ImmutableBitSet;

/** How many rows of a whole table hold each key of a class in one column, and a sampled row for each frequent key. */
final class KeyCounts {
    /** A sample, those of its rows that stand for a key, and the slots of those keys. */
    record Part(RowSample sample, int[] rows, int[] slots) {}

    final SkewedClass keys;

    /** The column's position in its table. */
    final int column;

    /** Whether a filter tests the column itself, so that all the rows of a key may pass or fail together. */
    final boolean restricted;

    /** By slot. */
    final double[] counts;

    /** By slot, the chance that a given row with the key is the one sampled for it. */
    final double[] chances;

    final List<Part> parts = new ArrayList<>();

    /** How many keys the tail's rows are spread over. */
    final double tailKeys;

    /** @param wanted the table's columns that the sampled rows need */
    KeyCounts(SkewedClass keys, KeyClass.Member member, Columns columns, ImmutableBitSet wanted) {
        this.keys = keys;
        Origin origin = Objects.requireNonNull(columns.origin(member.column()));
        ColumnStatistics statistics = Objects.requireNonNull(origin.statistics());
        double rows = origin.table().rows();
        column = origin.column();
        restricted = columns.isRestricted(member.column());
        counts = new double[keys.slots()];
        chances = new double[keys.slots()];
        for (SkewedClass.KeyList list : keys.lists) {
            KeyedSample found =
                    Objects.requireNonNull(origin.table().statistics()).sample(column, list.keys(), wanted);
            if (found == null) {
                guessCounts(statistics, rows);
                break;
            }
            take(list.slots(), found);
        }
        keys.counted(member.relation(), counts);
        double frequentRows = 0;
        double frequentKeys = 0;
        for (int slot = 0; slot < keys.tail(); slot++) {
            frequentRows += counts[slot];
            frequentKeys += Math.min(1, counts[slot]);
        }
        counts[keys.nulls()] = rows * statistics.nullShare();
        counts[keys.tail()] = Math.max(0, rows - frequentRows - counts[keys.nulls()]);
        tailKeys = Math.max(1, member.domain() * (1 - frequentKeys / Math.max(1, statistics.distinct())));
    }

    private void take(int[] slots, KeyedSample found) {
        int[] rows = new int[found.rows().size()];
        int[] rowSlots = new int[rows.length];
        int taken = 0;
        for (int key = 0, row = 0; key < slots.length; key++) {
            long count = found.counts()[key];
            if (count > 0 && slots[key] >= 0 && chances[slots[key]] == 0) {
                counts[slots[key]] = (double) count;
                chances[slots[key]] = 1.0 / (double) count;
                rowSlots[taken] = slots[key];
                rows[taken++] = row;
            }
            row += count > 0 ? 1 : 0;
        }
        parts.add(new Part(found.rows(), Arrays.copyOf(rows, taken), Arrays.copyOf(rowSlots, taken)));
    }

    /** With no data to count in, a key that is frequent only elsewhere is taken to be an average one here. */
    private void guessCounts(ColumnStatistics statistics, double rows) {
        FrequentValues frequent = statistics.frequent();
        double others = Math.max(statistics.restDistinct(), keys.tail() - frequent.size());
        Arrays.fill(counts, rows * statistics.restShare() / Math.max(1, others));
        for (int i = 0; i < frequent.size(); i++) {
            counts[keys.slotOf(Keys.of(frequent.values().get(i)))] = rows * frequent.share(i);
        }
    }
}
