package dev.tufa.spi.statistics;

import dev.tufa.spi.data.Vector;
import java.util.Map;
import java.util.Objects;

/** Some of a table's rows. The vectors are found by the table's column numbers, and nobody changes them. */
public record RowSample(int size, Map<Integer, Vector> columns) {
    public Vector column(int column) {
        return Objects.requireNonNull(columns.get(column));
    }
}
