package dev.tufa.adapters.files;

import dev.tufa.adapters.files.text.TextLoader;
import dev.tufa.execution.memory.MemoryAccountant;
import dev.tufa.execution.storage.MemoryTable;
import dev.tufa.execution.storage.TableWriter;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** COPY FROM. Each method returns the table with the rows added, in their order, or fails and changes nothing. */
public final class Imports {
    private Imports() {}

    /** Loads what a client sends, in PostgreSQL's text format unless another is stated. The stream is left open. */
    public static MemoryTable fromStream(InputStream in, Map<String, String> options, Target target, Work work) {
        TableWriter writer = target.table().writer();
        FileOptions checked = FileOptions.ofStream(options);
        if (checked.format() == Format.PARQUET) {
            throw new TufaException(SqlState.FEATURE_NOT_SUPPORTED, "Parquet can be read only from a file");
        }
        TextLoader.load(in, FileErrors.STREAM, checked, target, writer, work);
        return writer.commit();
    }

    /** Loads a file, a folder or a glob. A file whose name shows no format is CSV, unless another is stated. */
    public static MemoryTable fromFiles(String location, Map<String, String> options, Target target, Work work) {
        FileOptions given = FileOptions.parse(options);
        FileSource source = new FileSource(location, List.of(), List.of(), options, "UTC");
        TableWriter writer = target.table().writer();
        try {
            List<Path> files = FileSet.isOneFile(location)
                    ? List.of(Locations.path(location))
                    : new Formats().list(source, work.policy()).paths();
            if (files.isEmpty()) {
                throw FileErrors.noFile(location);
            } else if (given.ofFile(files.get(0).toString()).format() == Format.PARQUET) {
                loadTable(source, target, writer, work);
            } else {
                files.forEach(file -> loadText(file, given.ofFile(file.toString()), target, writer, work));
            }
        } catch (IOException e) {
            throw FileErrors.failed("read", location, e);
        }
        return writer.commit();
    }

    private static void loadText(Path file, FileOptions options, Target target, TableWriter writer, Work work) {
        work.policy().checkRead(file);
        if (options.format() == Format.PARQUET) {
            throw new TufaException(
                    SqlState.DATA_EXCEPTION,
                    "\"" + file + "\" and the files before it differ in format; choose with a glob");
        }
        try (InputStream in = Files.newInputStream(file)) {
            TextLoader.load(in, file.toString(), options, target, writer, work);
        } catch (IOException e) {
            throw FileErrors.failed("read", file, e);
        }
    }

    private static void loadTable(FileSource source, Target target, TableWriter writer, Work work) {
        FileTables tables = new FileTables(MemoryAccountant.process(), dropped -> {});
        try {
            TableLoader loader = new TableLoader(tables.open(source, work), source.location(), target);
            writer.appendAll(loader.chunks(), work.threads(), work.cancellation());
        } finally {
            tables.clear();
        }
    }
}
