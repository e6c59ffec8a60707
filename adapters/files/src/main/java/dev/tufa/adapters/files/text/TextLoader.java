package dev.tufa.adapters.files.text;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import dev.tufa.adapters.files.Field;
import dev.tufa.adapters.files.FileErrors;
import dev.tufa.adapters.files.FileOptions;
import dev.tufa.adapters.files.FileOptions.Treatment;
import dev.tufa.adapters.files.Format;
import dev.tufa.adapters.files.Target;
import dev.tufa.adapters.files.Work;
import dev.tufa.adapters.files.text.TextLayout.Leniency;
import dev.tufa.execution.segment.Segment;
import dev.tufa.execution.storage.Chunk;
import dev.tufa.execution.storage.TableWriter;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Vector;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.apache.calcite.util.ImmutableIntList;
import org.jspecify.annotations.Nullable;

/** One block of text, as rows of a table that is being loaded. */
public final class TextLoader implements Chunk {
    private final Target target;
    private final TextLayout layout;
    private final TextBlocks source;
    private final LongConsumer emptyRows;
    private @Nullable Block block;

    /** The line of each row that is not on the line after the row before. */
    private final NavigableMap<Long, Long> lineJumps = new TreeMap<>();

    private TextLoader(Target target, TextLayout layout, TextBlocks source, Block block, LongConsumer emptyRows) {
        this.target = target;
        this.layout = layout;
        this.source = source;
        this.block = block;
        this.emptyRows = emptyRows;
    }

    /** Appends the rows of a stream, which is read once. */
    public static void load(
            InputStream in, String file, FileOptions given, Target target, TableWriter writer, Work work) {
        // Databases write a row of NULLs as spreadsheets write an empty row. A client's stream comes from a program.
        boolean mayBeSpreadsheet = !file.equals(FileErrors.STREAM);
        FileOptions options = mayBeSpreadsheet && refusesEmptyRows(given, target) ? given.skippingEmptyRows() : given;
        TextBlocks blocks = new TextBlocks(in, file, options, Segment.MAX_ROWS);
        if (!blocks.hasNext()) {
            return;
        }
        List<Field> fields = Field.listOf(target.filled());
        TextLayout layout = options.format() == Format.JSON
                ? new TextLayout(
                        file, options, fields, target.zone(), 0, target.listed() ? Leniency.OTHER_KEYS : Leniency.NONE)
                : new FirstRows(file, options, requireNonNull(blocks.peek())).inOrder(fields, target.zone());
        LongAccumulator firstEmptyRow = new LongAccumulator(Math::min, Long.MAX_VALUE);
        writer.appendAll(
                Iterators.transform(
                        blocks, block -> new TextLoader(target, layout, blocks, block, firstEmptyRow::accumulate)),
                work.threads(),
                work.cancellation());
        if (mayBeSpreadsheet && options.emptyRows == Treatment.UNSTATED && firstEmptyRow.get() < Long.MAX_VALUE) {
            target.warnings()
                    .accept(FileErrors.place(file, firstEmptyRow.get())
                            + ": a line of delimiters alone was loaded as a row; give EMPTY_ROWS 'skip' to leave such"
                            + " lines out, or 'keep'");
        }
    }

    private static boolean refusesEmptyRows(FileOptions options, Target target) {
        return options.nullText().isEmpty()
                && !options.states("force_not_null")
                && target.filled().getFieldCount() > 1
                && target.filled().getFieldList().stream()
                        .anyMatch(column -> !column.getType().isNullable());
    }

    @Override
    public void writeTo(Consumer<Batch> sink) {
        Block own = requireNonNull(block);
        block = null;
        BlockRows rows = new BlockRows(
                layout, own, ImmutableIntList.identity(layout.fields().size()));
        Batch batch = Batch.allocate(Batch.layouts(target.table().rowType()), rows.capacity());
        List<Vector> vectors =
                target.columns().stream().map(column -> batch.columns[column]).toList();
        long total = 0;
        long lastLine = -1;
        for (int count = rows.next(); count > 0; count = rows.next()) {
            for (int row = 0; row < count; row++, total++) {
                if (rows.line(row) != lastLine + 1) {
                    lineJumps.put(total, rows.line(row));
                }
                lastLine = rows.line(row);
            }
            batch.reset();
            batch.size = count;
            rows.convert(vectors, 0);
            sink.accept(target.withNulls(batch));
        }
        emptyRows.accept(rows.firstEmptyRow());
        source.recycle(own);
    }

    @Override
    public String place(long row) {
        Map.Entry<Long, Long> jump = requireNonNull(lineJumps.floorEntry(row));
        return FileErrors.place(layout.file(), jump.getValue() + row - jump.getKey());
    }
}
