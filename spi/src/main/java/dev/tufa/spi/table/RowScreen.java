package dev.tufa.spi.table;

import dev.tufa.spi.data.Batch;

/** A condition on some of a scan's columns, for one thread. Unlike a {@link ColumnFilter}, it may fail. */
public interface RowScreen {
    /** Whether it reads the column at a position of the scan's batches. */
    boolean reads(int position);

    /** Writes the positions of the rows that pass, in order, and returns their number. */
    int select(Batch batch, int[] passing);
}
