package dev.tufa.metadata;

import dev.tufa.spi.statistics.RowSample;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A weighted sample of one filtered table: its uniform sample, and a row for each frequent key of each joined column.
 * A row counts only in the part that was likeliest to pick it, weighted by the inverse of that chance, so sums over the
 * sample are unbiased, and the rows that frequent keys refer to count exactly once.
 */
final class WeightedRows {
    /** A key's own rows are weighed against this many rows' worth of the mean. */
    private static final double PRIOR_ROWS = 1;

    /** With fewer passing rows than this, a sample says nothing of which rows pass. */
    private static final int LEAST_HITS = 8;

    private static final double WANTED_HITS = 1536;

    private static final int UNIFORM = -1;

    /** The joined columns. Sums are by the key of the first. */
    private final List<KeyCounts> joined;

    private final double uniformChance;
    private final double[][] chances;

    /** By joined column and row, the slot of the row's key. */
    private final int[][] slots;

    /** By row, how many unsampled rows it stands for. */
    private final double[] others;

    /** By row, its chance of passing the filter: mostly 0 or 1. */
    private final double[] passes;

    /** By slot of the first column: its sampled rows, those of them that stand for others, and for how many. */
    private final int[] sampled;

    private final int[] witnesses;
    private final double[] witnessed;
    private final double[] @Nullable [] rowsBy;
    private int size;

    WeightedRows(
            List<KeyCounts> joined, RowSample uniform, SampleFilter filter, double tableRows, double filteredRows) {
        this.joined = joined;
        chances = joined.stream().map(column -> column.chances).toArray(double[][]::new);
        // A table with one joined column needs its sample only to show which rows pass, and fewer rows do if many pass.
        int uniformRows = joined.size() > 1 || tableRows <= uniform.size()
                ? uniform.size()
                : (int) Math.min(uniform.size(), WANTED_HITS * tableRows / Math.max(1, filteredRows));
        uniformChance = Math.min(1, uniformRows / Math.max(1, tableRows));
        int capacity = uniformRows
                + joined.stream().mapToInt(column -> column.keys.tail()).sum();
        slots = new int[joined.size()][capacity];
        rowsBy = new double[joined.size()][];
        others = new double[capacity];
        passes = new double[capacity];
        sampled = new int[joined.get(0).keys.slots()];
        witnesses = new int[sampled.length];
        witnessed = new double[sampled.length];
        add(UNIFORM, uniform, ValueTest.rows(0, uniformRows), new int[0], filter);
        for (int column = 0; column < joined.size(); column++) {
            for (KeyCounts.Part part : joined.get(column).parts) {
                add(column, part.sample(), part.rows(), part.slots(), filter);
            }
        }
        fitTo(filteredRows, filter.isComplete());
        dropFailing();
    }

    /** @param pickedSlots for rows picked for their key in the column {@code picker}, the slots of those keys */
    private void add(int picker, RowSample sample, int[] rows, int[] pickedSlots, SampleFilter filter) {
        int[][] found = new int[joined.size()][];
        Arrays.setAll(
                found,
                i -> i == picker ? pickedSlots : joined.get(i).keys.slotsOf(sample.column(joined.get(i).column), rows));
        int[] owned = owned(picker, found, rows.length);
        for (int column = 0; column < found.length; column++) {
            for (int i = 0; i < owned.length; i++) {
                slots[column][size + i] = found[column][owned[i]];
            }
        }
        int[] placeOf = new int[sample.size()];
        for (int i = 0; i < owned.length; i++) {
            int slot = slots[0][size];
            others[size] =
                    picker == UNIFORM ? 1 / uniformChance - 1 : joined.get(picker).counts[slots[picker][size]] - 1;
            sampled[slot]++;
            witnesses[slot] += others[size] > 0 ? 1 : 0;
            witnessed[slot] += others[size];
            owned[i] = rows[owned[i]];
            placeOf[owned[i]] = size++;
        }
        for (int i = filter.retain(sample, owned, owned.length) - 1; i >= 0; i--) {
            passes[placeOf[owned[i]]] = 1;
        }
    }

    /** Those of a part's rows that no other part was likelier to pick. A tie goes to the earlier part. */
    private int[] owned(int picker, int[][] found, int rows) {
        int[] owned = ValueTest.rows(0, rows);
        int count = rows;
        for (int rival = UNIFORM; rival < found.length; rival++) {
            if (rival != picker) {
                int kept = 0;
                for (int i = 0; i < count; i++) {
                    double own = chance(picker, found, owned[i]);
                    double other = chance(rival, found, owned[i]);
                    owned[kept] = owned[i];
                    kept += (rival < picker ? own > other : own >= other) ? 1 : 0;
                }
                count = kept;
            }
        }
        return Arrays.copyOf(owned, count);
    }

    private double chance(int picker, int[][] found, int row) {
        return picker == UNIFORM ? uniformChance : chances[picker][found[picker][row]];
    }

    /** Makes the sample agree with the relation's own estimate, which may know more: histograms, history. */
    private void fitTo(double filteredRows, boolean decided) {
        double certain = 0;
        double inferred = 0;
        double uncertain = 0;
        int hits = 0;
        for (int row = 0; row < size && !(decided && hits >= LEAST_HITS); row++) {
            if (decided && others[row] == 0) {
                certain += passes[row];
            } else {
                inferred += passes[row] * (1 + others[row]);
                uncertain += 1 + others[row];
                hits += (int) passes[row];
            }
        }
        if (decided && hits >= LEAST_HITS) {
            return;
        }
        double missing = Math.max(0, filteredRows - certain);
        for (int row = 0; row < size; row++) {
            if (!decided || others[row] > 0) {
                passes[row] = hits < LEAST_HITS ? missing / uncertain : passes[row] * missing / inferred;
            }
        }
    }

    private void dropFailing() {
        int[] rows = ValueTest.rows(0, size);
        int kept = 0;
        for (int row = 0; row < size; row++) {
            rows[kept] = row;
            kept += passes[row] > 0 ? 1 : 0;
        }
        size = kept;
        for (int i = 0; i < size; i++) {
            others[i] = others[rows[i]];
            passes[i] = passes[rows[i]];
        }
        for (int[] column : slots) {
            for (int i = 0; i < size; i++) {
                column[i] = column[rows[i]];
            }
        }
    }

    /** By slot of a joined column, the rows of the filtered table. */
    double[] rowsBy(int column) {
        double[] rows = rowsBy[column];
        if (rows == null) {
            rows = new double[joined.get(column).keys.slots()];
            for (int row = 0; row < size; row++) {
                rows[slots[column][row]] += passes[row] * (1 + others[row]);
            }
            rowsBy[column] = rows;
        }
        return rows;
    }

    /**
     * By slot of the first joined column, the rows of the filtered table once joined on the other columns.
     *
     * @param fanouts by joined column and slot, how many rows one row with that key joins; null where nothing is joined
     */
    double[] sum(double[] @Nullable [] fanouts) {
        double[] values = Arrays.copyOf(passes, size);
        for (int column = 1; column < slots.length; column++) {
            double[] fanout = fanouts[column];
            for (int row = 0; fanout != null && row < size; row++) {
                values[row] *= fanout[slots[column][row]];
            }
        }
        double[] sums = new double[sampled.length];
        double[] evidence = new double[sampled.length];
        for (int row = 0; row < size; row++) {
            sums[slots[0][row]] += values[row];
            evidence[slots[0][row]] += values[row] * others[row];
        }
        KeyCounts first = joined.get(0);
        double mean = mean(evidence, evidence.length);
        double frequentMean = mean(evidence, first.keys.tail());
        for (int slot = 0; slot < sums.length; slot++) {
            double prior = slot < first.keys.tail() ? frequentMean : mean;
            double own = witnesses[slot] == 0 ? prior : evidence[slot] / witnessed[slot];
            double trust = first.restricted ? 1 : witnesses[slot] / (witnesses[slot] + PRIOR_ROWS);
            sums[slot] += Math.max(0, first.counts[slot] - sampled[slot]) * (prior + trust * (own - prior));
        }
        return sums;
    }

    /** The mean value of the unsampled rows in the first slots, or in all if those have no witness. */
    private double mean(double[] evidence, int firstSlots) {
        double total = 0;
        double rows = 0;
        for (int slot = 0; slot < firstSlots; slot++) {
            total += evidence[slot];
            rows += witnessed[slot];
        }
        return rows > 0 ? total / rows : firstSlots < evidence.length ? mean(evidence, evidence.length) : 0;
    }
}
