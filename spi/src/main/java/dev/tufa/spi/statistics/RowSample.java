package dev.tufa.spi.statistics;

import dev.tufa.spi.data.Vector;
import org.jspecify.annotations.Nullable;

/** Some of a table's rows, in an order that makes any prefix a sample too. */
public interface RowSample {
    int size();

    /** The values of one of the table's columns, or null if the sample lacks it. Callers change nothing. */
    @Nullable
    Vector column(int column);
}
