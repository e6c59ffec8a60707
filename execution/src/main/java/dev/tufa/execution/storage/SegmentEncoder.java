package dev.tufa.execution.storage;

import dev.tufa.execution.memory.MemoryAccountant;
import dev.tufa.execution.segment.Column;
import dev.tufa.execution.segment.Dictionary;
import dev.tufa.execution.segment.Segment;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Makes one table's segments. Its snapshots and loading threads share it, and so its dictionaries. */
final class SegmentEncoder {
    /** Long texts end a segment early, so that none needs a huge array or much room while it is built. */
    static final long MAX_SEGMENT_BYTES = 16 << 20;

    /** Only a handful of a table's segments can be this small, so they are not worth the accountant's tracking. */
    private static final long UNCOUNTED_BYTES = 4 << 10;

    private final TableDefinition definition;
    private final MemoryAccountant memory;
    private final Map<Integer, Dictionary> dictionaries = new HashMap<>();
    private final List<ImmutableBitSet> notNullKeys;

    SegmentEncoder(TableDefinition definition, MemoryAccountant memory) {
        this.definition = definition;
        this.memory = memory;
        for (int column = 0; column < definition.rowType().getFieldCount(); column++) {
            if (SqlTypeUtil.isCharacter(definition.type(column))) {
                dictionaries.put(column, new Dictionary(memory));
            }
        }
        notNullKeys = definition.keys().stream()
                .filter(key -> key.columns().stream()
                        .noneMatch(column -> definition.type(column).isNullable()))
                .map(key -> ImmutableBitSet.of(key.columns()))
                .toList();
    }

    TableDefinition definition() {
        return definition;
    }

    MemoryAccountant memory() {
        return memory;
    }

    List<ImmutableBitSet> notNullKeys() {
        return notNullKeys;
    }

    /** Encodes a batch of up to a segment's rows, whose vectors have no dictionaries. */
    Segment encode(Batch rows) {
        List<Column> columns = new ArrayList<>(rows.columns.length);
        for (Vector values : rows.columns) {
            Dictionary dictionary = dictionaries.get(columns.size());
            columns.add(
                    dictionary == null ? Column.of(values, rows.size) : Column.ofText(values, rows.size, dictionary));
        }
        Segment segment = new Segment(rows.size, columns);
        if (segment.bytes() > UNCOUNTED_BYTES) {
            memory.reserveWhileReachable(segment, segment.bytes(), "table \"" + definition.name() + "\"");
        }
        return segment;
    }

    /**
     * Adds a segment to a list, merged with the small ones at its end. A segment joins a merge only if that makes it
     * half as large again, so a row is encoded again a bounded number of times, and few small segments remain.
     */
    void appendMerging(List<Segment> segments, Segment added, List<Layout> layouts) {
        segments.add(added);
        int first = segments.size() - 1;
        int rows = added.rows();
        long bytes = added.bytes();
        for (; first > 0; first--) {
            Segment before = segments.get(first - 1);
            if (before.rows() > 2 * rows
                    || rows + before.rows() > Segment.MAX_ROWS
                    || bytes + before.bytes() > MAX_SEGMENT_BYTES) {
                break;
            }
            rows += before.rows();
            bytes += before.bytes();
        }
        List<Segment> tail = segments.subList(first, segments.size());
        if (tail.size() > 1) {
            Batch merged = Batch.allocate(layouts, rows);
            new SegmentList(layouts, tail).forEachBatch(batch -> SegmentBuilder.copy(batch, 0, batch.size, merged));
            tail.clear();
            segments.add(encode(merged));
        }
    }
}
