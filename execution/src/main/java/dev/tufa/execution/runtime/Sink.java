package dev.tufa.execution.runtime;

import com.google.common.base.Suppliers;
import dev.tufa.spi.data.Batch;
import java.util.function.Supplier;

/** Takes batches from one thread at a time. */
public interface Sink {
    /** The batch has from 1 to {@link Batch#MAX_ROWS} rows, and belongs to the caller again once this returns. */
    void accept(Batch batch);

    /** A sink that is made when the first batch comes, so that no code is compiled for rows that never do. */
    static Sink lazily(Supplier<Sink> factory) {
        Supplier<Sink> sink = Suppliers.memoize(factory::get);
        return batch -> sink.get().accept(batch);
    }
}
