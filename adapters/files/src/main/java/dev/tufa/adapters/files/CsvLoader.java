package dev.tufa.adapters.files;

import dev.tufa.execution.storage.MemoryTable;
import dev.tufa.execution.storage.TableWriter;
import dev.tufa.spi.Cancellation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;

/** COPY FROM a CSV file, which may be gzipped. */
public final class CsvLoader {
    private CsvLoader() {}

    /**
     * Returns the table with the file's rows added, or fails and changes nothing.
     *
     * @param columns the table's column for each of the file's fields; the others are null
     */
    public static MemoryTable load(
            MemoryTable table,
            List<Integer> columns,
            Path file,
            CsvOptions options,
            ZoneId zone,
            int threads,
            Cancellation cancellation) {
        try (TextBlocks blocks = new TextBlocks(file, options)) {
            if (!blocks.hasNext()) {
                return table;
            }
            List<String> names =
                    columns.stream().map(table.definition()::columnName).toList();
            FirstRows top = new FirstRows(file, options, names, Objects.requireNonNull(blocks.peek()));
            top.check();
            CsvChunk.Mapping mapping = new CsvChunk.Mapping(
                    file,
                    options,
                    table.rowType(),
                    columns,
                    zone,
                    top.headerLine(),
                    top.endWithDelimiter() ? CsvChunk.Leniency.ENDS_WITH_DELIMITER : CsvChunk.Leniency.NONE);
            TableWriter writer = table.writer();
            writer.appendAll(mapping.chunks(blocks), threads, cancellation);
            return writer.commit();
        } catch (IOException e) {
            throw FileErrors.failed("read", file, e);
        }
    }
}
