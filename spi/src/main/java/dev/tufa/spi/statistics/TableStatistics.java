package dev.tufa.spi.statistics;

import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * What is believed about a table's rows. Unlike facts, statistics may be stale or approximate, so they only choose
 * among correct plans. A table that brings its own answers {@code unwrap(TableStatistics.class)}. Values are boxed as
 * {@link dev.tufa.spi.data.Vector} boxes them. A method that returns null does not know.
 */
public interface TableStatistics {
    double rowCount();

    @Nullable
    ColumnStatistics column(int column);

    /** The average bytes of a value of a column whose type does not fix them. */
    default @Nullable Double width(int column) {
        ColumnStatistics statistics = column(column);
        return statistics == null ? null : statistics.width();
    }

    /** How many combinations of values two or more columns hold. */
    default @Nullable Double groups(ImmutableBitSet columns) {
        return null;
    }

    /** Rows chosen with equal chances, with at least these columns, in an order that makes any prefix a sample too. */
    default @Nullable RowSample sample(ImmutableBitSet columns) {
        return null;
    }

    default @Nullable ProbeKeys probeKeys(int column) {
        return null;
    }

    /** How often a column holds each of some keys, and at least these columns of one row for each. */
    default @Nullable KeyedSample sample(int column, ProbeKeys keys, ImmutableBitSet columns) {
        return null;
    }
}
