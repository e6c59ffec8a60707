package dev.tufa.spi.table;

import dev.tufa.spi.data.Batch;
import org.jspecify.annotations.Nullable;

/** Reads splits one after another, on one thread at a time. It holds nothing that needs closing. */
public interface Scanner {
    /** Moves to the start of a split, whether or not the last one was read to its end. */
    void open(Split split);

    /**
     * Returns the next rows that pass the filters, at least one and in the table's order, or null at the split's end.
     * The batch and its vectors are reused, and the arrays in them may be other ones after each call.
     */
    @Nullable
    Batch next();

    /** Offers a condition that the caller will apply anyway, so that rows which fail it need not be decoded. */
    default void screen(RowScreen screen) {}
}
