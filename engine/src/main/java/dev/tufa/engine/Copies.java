package dev.tufa.engine;

import dev.tufa.adapters.files.Exports;
import dev.tufa.adapters.files.FileErrors;
import dev.tufa.adapters.files.Imports;
import dev.tufa.adapters.files.Locations;
import dev.tufa.adapters.files.Target;
import dev.tufa.adapters.files.Work;
import dev.tufa.execution.storage.MemoryTable;
import dev.tufa.functions.Types;
import dev.tufa.spi.SqlState;
import dev.tufa.sql.Statement;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.BiFunction;
import org.apache.calcite.rel.type.RelDataTypeFactory;

/** COPY, between a table or query and a file or a client's stream. */
final class Copies {
    private static final int BUFFER_BYTES = 1 << 16;

    private Copies() {}

    static Result from(Statement.CopyFrom copy, Execution execution) {
        return load(copy, execution, (target, work) -> Imports.fromFiles(copy.path(), copy.options(), target, work));
    }

    /** The stream first goes whole to a private temporary file, so that a slow client holds up no other writer. */
    static Result from(Statement.CopyFrom copy, InputStream in, Execution execution) {
        try (FileChannel spool = FileChannel.open(
                Files.createTempFile("tufa-copy-", ".tmp"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE)) {
            OutputStream out = Channels.newOutputStream(spool);
            byte[] buffer = new byte[BUFFER_BYTES];
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                execution.cancellation.check();
                out.write(buffer, 0, count);
            }
            InputStream data = Channels.newInputStream(spool.position(0));
            return load(copy, execution, (target, work) -> Imports.fromStream(data, copy.options(), target, work));
        } catch (IOException e) {
            throw FileErrors.failed("read", FileErrors.STREAM, e);
        }
    }

    private static Result load(
            Statement.CopyFrom copy, Execution execution, BiFunction<Target, Work, MemoryTable> loader) {
        Work work = new Work(execution.threads(), execution.cancellation, execution.database.policy);
        return Loads.into(
                copy.table(),
                copy.columns(),
                execution,
                (table, columns) -> loader.apply(
                        new Target(
                                table,
                                columns,
                                !copy.columns().isEmpty(),
                                execution.zone(),
                                warning -> execution.connection.warn(SqlState.WARNING, warning)),
                        work));
    }

    static Result to(Statement.CopyTo copy, Execution execution) {
        Path file = path(copy.path());
        execution.database.policy.checkWrite(file);
        return new Result.Count(rows(copy, execution).toFile(file, copy.options()));
    }

    /** Each line comes in one call of the stream's {@code write}. */
    static Result to(Statement.CopyTo copy, OutputStream out, Execution execution) {
        return new Result.Count(rows(copy, execution).toStream(out, copy.options()));
    }

    private static Exports rows(Statement.CopyTo copy, Execution execution) {
        Execution.Planned planned = execution.plan(copy, execution.transactions.catalog());
        RelDataTypeFactory.Builder rowType = Types.FACTORY.builder();
        planned.compiled().columns().forEach(column -> rowType.add(column.name(), column.type()));
        return new Exports(rowType.build(), execution.zone(), sink -> execution.forEachBatch(planned, sink));
    }

    static Path path(String text) {
        return Locations.path(text);
    }
}
