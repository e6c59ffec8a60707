package dev.tufa.adapters.files;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import dev.tufa.adapters.files.TextBlocks.Block;
import dev.tufa.execution.storage.Chunk;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** One block of a CSV file, as rows of a table. */
final class CsvChunk implements Chunk {
    /**
     * How a file's records become rows.
     *
     * @param columns the table's column for each field; the others are null
     * @param headerLine the line of the header, or 0
     *
     */
    record Mapping(
            Path file,
            CsvOptions options,
            RelDataType rowType,
            List<Integer> columns,
            ZoneId zone,
            long headerLine,
            Leniency leniency) {
        Iterator<Chunk> chunks(Iterator<Block> blocks) {
            return Iterators.transform(blocks, block -> new CsvChunk(this, block));
        }
    }

    /** How a file may depart from PostgreSQL's rules. */
    enum Leniency {
        NONE,
        /** Each record has one more field, which is empty. */
        ENDS_WITH_DELIMITER,
        /** In a column that is not text, an empty field is null even in quotes. */
        QUOTED_EMPTY_IS_NULL
    }

    private final Mapping mapping;
    private @Nullable Block block;

    /** The line of each row that is not on the line after the row before. */
    private final NavigableMap<Long, Long> lineJumps = new TreeMap<>();

    CsvChunk(Mapping mapping, Block block) {
        this.mapping = mapping;
        this.block = block;
    }

    @Override
    public void writeTo(Consumer<Batch> sink) {
        Rows rows = new Rows(sink);
        rows.parse(requireNonNull(block));
        block = null;
        rows.flush();
    }

    @Override
    public String place(long row) {
        Map.Entry<Long, Long> jump = requireNonNull(lineJumps.floorEntry(row));
        return FileErrors.place(mapping.file(), jump.getValue() + row - jump.getKey());
    }

    private final class Rows extends CsvRecords {
        private final Consumer<Batch> sink;
        private final Batch batch = Batch.allocate(Batch.layouts(mapping.rowType()), Batch.MAX_ROWS);
        private final List<String> names = mapping.columns().stream()
                .map(mapping.rowType().getFieldNames()::get)
                .toList();
        private final Vector[] targets =
                mapping.columns().stream().map(column -> batch.columns[column]).toArray(Vector[]::new);
        private final Vector[] unfilled = IntStream.range(0, batch.columns.length)
                .filter(column -> !mapping.columns().contains(column))
                .mapToObj(column -> batch.columns[column])
                .toArray(Vector[]::new);
        private final FieldReader[] readers = mapping.columns().stream()
                .map(column -> new FieldReader(
                        mapping.rowType().getFieldList().get(column).getType(), options, mapping.zone()))
                .toArray(FieldReader[]::new);
        private final boolean[] nullEvenIfQuoted = options.marked("force_null", names);
        private final boolean[] notNullIfUnquoted = options.marked("force_not_null", names);
        private final char[] nullText = options.nullText.toCharArray();
        private final long headerLine = mapping.headerLine();

        /** The record's first bad value. A wrong number of fields, known only later, is the likelier cause. */
        private @Nullable TufaException badValue;

        private boolean extraData;
        private long rows;
        private long lastLine = -1;

        Rows(Consumer<Batch> sink) {
            super(mapping.file(), mapping.options());
            this.sink = sink;
            for (int i = 0; mapping.leniency() == Leniency.QUOTED_EMPTY_IS_NULL && i < targets.length; i++) {
                nullEvenIfQuoted[i] = targets[i].layout != Layout.OBJECT;
            }
        }

        @Override
        void field(int index, char[] text, int offset, int length, boolean quoted) {
            if (headerLine == line()) {
                return;
            } else if (index >= targets.length) {
                extraData |= length > 0;
            } else if (length == nullText.length
                    && (quoted ? nullEvenIfQuoted[index] : !notNullIfUnquoted[index])
                    && Arrays.equals(text, offset, offset + length, nullText, 0, length)) {
                targets[index].setNull(batch.size);
            } else {
                try {
                    readers[index].read(text, offset, length, targets[index], batch.size);
                } catch (TufaException e) {
                    badValue = badValue != null ? badValue : inColumn(index, e);
                }
            }
        }

        private TufaException inColumn(int index, TufaException e) {
            return new TufaException(
                    e.state(),
                    "%s, column \"%s\": %s".formatted(FileErrors.place(file, line()), names.get(index), e.reason()));
        }

        @Override
        boolean endRecord(int fields) {
            if (headerLine == line() || (fields == 0 && targets.length > 1)) {
                return true;
            } else if (fields == 0) {
                field(0, nullText, 0, 0, false);
            } else {
                checkCount(fields);
            }
            if (badValue != null) {
                throw badValue;
            }
            addRow();
            return true;
        }

        private void checkCount(int fields) {
            int expected = targets.length + (mapping.leniency() == Leniency.ENDS_WITH_DELIMITER ? 1 : 0);
            if (fields != expected || extraData) {
                String cause = fields < targets.length
                        ? "missing data for column \"" + names.get(fields) + "\""
                        : fields < expected
                                ? "the row does not end with a delimiter, as the first rows do"
                                : "extra data after last expected column";
                throw FileErrors.malformed(
                        file, line(), "%s (found %s fields for %s columns)".formatted(cause, fields, targets.length));
            }
        }

        private void addRow() {
            for (Vector column : unfilled) {
                column.setNull(batch.size);
            }
            if (line() != lastLine + 1) {
                lineJumps.put(rows, line());
            }
            lastLine = line();
            rows++;
            if (++batch.size == Batch.MAX_ROWS) {
                flush();
            }
        }

        void flush() {
            sink.accept(batch);
            batch.reset();
        }
    }
}
