package dev.tufa.execution.storage;

import dev.tufa.spi.data.Batch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A stretch of a bulk load's rows that one thread produces. It is best a segment long, or just under. */
@FunctionalInterface
public interface Chunk {
    /** Produces the rows. It is called once, and should then let go of its input, as the chunk itself is kept. */
    void writeTo(Consumer<Batch> sink);

    /** Where one of the chunk's rows, counted from 0, came from, in words for an error. */
    default @Nullable String place(long row) {
        return null;
    }
}
