package dev.tufa.execution.segment;

import java.util.List;
import java.util.stream.IntStream;

/** An immutable run of rows, encoded column by column. Snapshots of a table share their segments. */
public final class Segment {
    /** Few enough for a nearly sorted key to fit two bytes, and for one segment to be one thread's morsel. */
    public static final int MAX_ROWS = 32_768;

    /**
     * Rows are named by a slice of an array of row numbers. This array, which nobody changes, holds every number at its
     * own index; a loop that is given it may skip the indirection.
     */
    public static final int[] ALL_ROWS = IntStream.range(0, MAX_ROWS).toArray();

    private final int rows;
    private final List<Column> columns;

    public Segment(int rows, List<Column> columns) {
        this.rows = rows;
        this.columns = List.copyOf(columns);
    }

    public int rows() {
        return rows;
    }

    public Column column(int index) {
        return columns.get(index);
    }

    /** The heap that the segment takes, dictionaries aside. */
    public long bytes() {
        long bytes = 0;
        for (Column column : columns) {
            bytes += column.bytes();
        }
        return bytes;
    }
}
