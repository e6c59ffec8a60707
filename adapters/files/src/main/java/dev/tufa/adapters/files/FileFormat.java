package dev.tufa.adapters.files;

import dev.tufa.execution.memory.MemoryAccountant;
import dev.tufa.spi.Cancellation;
import dev.tufa.spi.table.TableSnapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A kind of file that a query can read as a table. {@link java.util.ServiceLoader} finds those beyond CSV. */
public interface FileFormat {
    /**
     * One request to read files.
     *
     * @param name the path as the query wrote it
     * @param files at least one, all of this format, in the order of their names
     */
    record Request(String name, List<Path> files, MemoryAccountant memory, int threads, Cancellation cancellation) {}

    /** Whether a file is of this format, by its name in lower case. */
    boolean accepts(String fileName);

    /** The files' rows as one table. It is used for as long as no file changes. */
    TableSnapshot read(Request request) throws IOException;
}
