package dev.tufa.engine;

import dev.tufa.execution.storage.MemoryTable;
import dev.tufa.execution.storage.TableWriter;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds rows to a snapshot, gathering single rows into batches. */
final class Appender {
    private final TableWriter writer;
    private final List<Layout> layouts;
    private final List<@Nullable Object[]> pending = new ArrayList<>();
    private long rows;

    Appender(MemoryTable table) {
        writer = table.writer();
        layouts = Batch.layouts(table.rowType());
    }

    void add(@Nullable Object[] boxedRow) {
        pending.add(boxedRow);
        rows++;
        if (pending.size() == Batch.MAX_ROWS) {
            flush();
        }
    }

    void add(Batch batch) {
        flush();
        writer.append(batch);
        rows += batch.size;
    }

    /** Adds the chosen rows of a batch, which may have further columns after the table's. */
    void add(Batch batch, int[] chosen) {
        Batch kept = Batch.allocate(layouts, chosen.length);
        for (int column = 0; column < layouts.size(); column++) {
            kept.columns[column].gather(batch.columns[column], chosen, 0, 0, chosen.length);
        }
        kept.size = chosen.length;
        add(kept);
    }

    long rows() {
        return rows;
    }

    MemoryTable commit() {
        flush();
        return writer.commit();
    }

    private void flush() {
        if (!pending.isEmpty()) {
            writer.append(batchOf(layouts, pending));
            pending.clear();
        }
    }

    static Batch batchOf(List<Layout> layouts, List<@Nullable Object[]> boxedRows) {
        Batch batch = Batch.allocate(layouts, boxedRows.size());
        for (@Nullable Object[] row : boxedRows) {
            for (int column = 0; column < row.length; column++) {
                batch.columns[column].set(batch.size, row[column]);
            }
            batch.size++;
        }
        return batch;
    }
}
