package dev.tufa.adapters.files;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.tufa.adapters.files.CsvOptions.Header;
import dev.tufa.functions.Values;
import dev.tufa.spi.data.Batch;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** COPY TO a CSV file, gzipped if its name ends in {@code .gz}. */
public final class CsvExport {
    private static final int BUFFER_BYTES = 1 << 16;

    private final CsvOptions options;
    private final ZoneId zone;
    private final List<String> names;
    private final List<RelDataType> types;
    private final boolean[] alwaysQuoted;

    /** Which fields of the row being written need quotes although they hold no special character. */
    private final boolean[] quoted;

    private long rows;

    private CsvExport(RelDataType rowType, CsvOptions options, ZoneId zone) {
        this.options = options;
        this.zone = zone;
        names = rowType.getFieldNames();
        types = RelOptUtil.getFieldTypeList(rowType);
        alwaysQuoted = options.marked("force_quote", names);
        quoted = new boolean[names.size()];
    }

    /**
     * Writes the file whole or not at all, and returns the number of rows.
     *
     * @param source gives every batch to the consumer that it is handed
     */
    public static long write(
            Path file, RelDataType rowType, CsvOptions options, ZoneId zone, Consumer<Consumer<Batch>> source) {
        CsvExport export = new CsvExport(rowType, options, zone);
        AtomicFile.write(file, options.overwrite, out -> export.writeAll(file.toString(), out, source));
        return export.rows;
    }

    private void writeAll(String fileName, OutputStream out, Consumer<Consumer<Batch>> source) throws IOException {
        OutputStream bytes = fileName.endsWith(".gz") ? new GZIPOutputStream(out, BUFFER_BYTES) : out;
        try (CsvWriter csv = CsvWriter.builder()
                .fieldSeparator(options.delimiter(fileName))
                .quoteCharacter(options.quote)
                .commentCharacter('\0')
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(new Quoting())
                .bufferSize(BUFFER_BYTES)
                .build(new OutputStreamWriter(bytes, options.encoding.newEncoder()))) {
            if (options.header == Header.PRESENT || options.header == Header.MATCH) {
                csv.writeRecord(names);
            }
            source.accept(batch -> write(batch, csv));
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private void write(Batch batch, CsvWriter csv) {
        String[] fields = new String[types.size()];
        for (int row = 0; row < batch.size; row++) {
            for (int i = 0; i < fields.length; i++) {
                Object value = batch.columns[i].get(row);
                fields[i] = value == null ? options.nullText : text(value, types.get(i));
                quoted[i] = value != null && (alwaysQuoted[i] || fields[i].equals(options.nullText));
            }
            csv.writeRecord(fields);
        }
        rows += batch.size;
    }

    private String text(Object value, RelDataType type) {
        String text = Objects.requireNonNull(Values.toText(value, type, zone));
        return options.decimalSeparator != '.' && SqlTypeUtil.isNumeric(type)
                ? text.replace('.', options.decimalSeparator)
                : text;
    }

    private final class Quoting implements QuoteStrategy {
        @Override
        public boolean quoteEmpty(int line, int field) {
            return quoted[field];
        }

        @Override
        public boolean quoteValue(int line, int field, String value) {
            return quoted[field];
        }
    }
}
