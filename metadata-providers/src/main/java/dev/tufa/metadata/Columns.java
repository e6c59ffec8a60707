package dev.tufa.metadata;

import dev.tufa.spi.statistics.ColumnStatistics;
import org.jspecify.annotations.Nullable;

/** What estimates of expressions need to know about the columns that they read. */
interface Columns {
    ColumnEstimate column(int column);

    @Nullable
    Origin origin(int column);

    long fingerprint(int column);

    /** The share of the rows whose computed column holds one of some values, if its spread can be worked out. */
    @Nullable
    Double computedShare(int column, ValueSet values);

    /** Whether a condition below has narrowed the column's values. */
    default boolean isRestricted(int column) {
        return !column(column).allowed().hasEveryValue();
    }

    /** How many rows and values of the column's origin a set of values covers. */
    default Coverage coverage(int column, ValueSet values) {
        ColumnStatistics statistics = valueStatistics(column);
        return statistics == null ? Coverage.guess(values, column(column)) : Coverage.of(values, statistics);
    }

    /** The statistics of the column's origin, if they tell its values and not only how many there are. */
    default @Nullable ColumnStatistics valueStatistics(int column) {
        Origin origin = origin(column);
        ColumnStatistics statistics = origin == null ? null : origin.statistics();
        return Coverage.hasValues(statistics) ? statistics : null;
    }
}
