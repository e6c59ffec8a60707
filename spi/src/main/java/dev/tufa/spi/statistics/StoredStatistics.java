package dev.tufa.spi.statistics;

import dev.tufa.spi.data.Vector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Statistics held as plain values, such as those read from JSON, with which a query is planned without its data. */
public record StoredStatistics(double rowCount, Map<Integer, ColumnStatistics> columns, RowSample sampled)
        implements TableStatistics {
    /** A column with more values than this share of the rows is taken to gain values as the table grows. */
    private static final double GROWING_SHARE = 0.1;

    @Override
    public @Nullable ColumnStatistics column(int column) {
        return columns.get(column);
    }

    @Override
    public @Nullable RowSample sample(ImmutableBitSet wanted) {
        return sampled.size() > 0 && wanted.allMatch(sampled.columns()::containsKey) ? sampled : null;
    }

    /**
     * The statistics of a table with {@code factor} times the rows.
     *
     * @param keyGrowth by column, how many times more values it holds if it is a key of, or refers to, a table that
     *     grows; else 1. Nothing in one table shows that a column refers to another, so the caller says.
     */
    public StoredStatistics scaled(double factor, IntToDoubleFunction keyGrowth) {
        Map<Integer, ColumnStatistics> grown = new HashMap<>();
        Map<Integer, Vector> stillTrue = new HashMap<>(sampled.columns());
        columns.forEach((index, old) -> {
            double growth = keyGrowth.applyAsDouble(index);
            boolean newKeys = growth != 1;
            if (newKeys) {
                stillTrue.remove(index);
            } else if (old.distinct() > GROWING_SHARE * rowCount && old.restDistinct() > 0) {
                growth = factor;
            }
            grown.put(
                    index,
                    new ColumnStatistics(
                            old.nullShare(),
                            Math.min(old.distinct() * growth, rowCount * factor),
                            old.width(),
                            growth == 1 ? old.frequent() : FrequentValues.NONE,
                            newKeys ? List.of() : old.histogram()));
        });
        return new StoredStatistics(rowCount * factor, grown, new RowSample(sampled.size(), stillTrue));
    }
}
