package dev.tufa.spi.data;

import java.util.List;
import org.apache.calcite.rel.type.RelDataType;

/** A run of rows, column by column. Its producer reuses it, so a consumer copies what it keeps and changes nothing. */
public final class Batch {
    /** The most rows that pass between operators at once: few enough for a batch to stay in the CPU's cache. */
    public static final int MAX_ROWS = 1024;

    public final Vector[] columns;
    public int size;

    public Batch(Vector[] columns, int size) {
        this.columns = columns;
        this.size = size;
    }

    public static Batch allocate(List<Layout> layouts, int capacity) {
        Vector[] columns = new Vector[layouts.size()];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = new Vector(layouts.get(i), capacity);
        }
        return new Batch(columns, 0);
    }

    public static List<Layout> layouts(RelDataType rowType) {
        return rowType.getFieldList().stream()
                .map(field -> Layout.of(field.getType()))
                .toList();
    }

    /** Empties the batch for refilling. */
    public void reset() {
        size = 0;
        for (Vector column : columns) {
            column.reset();
        }
    }
}
