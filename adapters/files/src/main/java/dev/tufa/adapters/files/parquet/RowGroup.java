package dev.tufa.adapters.files.parquet;

import com.google.common.collect.Range;
import dev.tufa.execution.memory.MemoryAccountant;
import dev.tufa.execution.segment.Column;
import dev.tufa.execution.segment.Dictionary;
import dev.tufa.execution.segment.Segment;
import dev.tufa.spi.table.ColumnFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;

/** A row group, whose columns are decoded when first needed and kept while memory is plentiful. */
final class RowGroup {
    private final ParquetFile file;
    private final int index;
    private final BlockMetaData facts;
    private final MemoryAccountant memory;
    private final Map<Integer, List<Column>> kept = new ConcurrentHashMap<>();
    private final Map<Integer, Object> locks = new ConcurrentHashMap<>();

    RowGroup(ParquetFile file, int index, MemoryAccountant memory) {
        this.file = file;
        this.index = index;
        facts = file.rowGroups().get(index);
        this.memory = memory;
    }

    long rows() {
        return facts.getRowCount();
    }

    /** A column, cut into segments. Threads that want the same one wait for the first to decode it. */
    List<Column> column(int column, Dictionary dictionary) {
        synchronized (locks.computeIfAbsent(column, key -> new Object())) {
            List<Column> known = kept.get(column);
            if (known != null) {
                return known;
            }
            boolean text = SqlTypeUtil.isCharacter(file.columns().get(column).type());
            List<Column> pieces = new ArrayList<>();
            file.read(
                    index,
                    column,
                    Segment.MAX_ROWS,
                    (values, rows) ->
                            pieces.add(text ? Column.ofText(values, rows, dictionary) : Column.of(values, rows)));
            long bytes = pieces.stream().mapToLong(Column::bytes).sum();
            if (memory.tryReserveSpareWhileReachable(pieces, bytes)) {
                kept.put(column, pieces);
            } else {
                memory.reserveWhileReachable(pieces, bytes, "a column of \"" + file.path() + "\"");
            }
            return pieces;
        }
    }

    /** Whether the writer's minimum and maximum show that no row passes. */
    boolean excludes(ColumnFilter filter) {
        if (filter instanceof ColumnFilter.InRanges in) {
            return !in.ranges().intersects(bounds(in.column()));
        }
        return filter instanceof ColumnFilter.JoinKeys join
                && (join.keys().min() > join.keys().max()
                        || !bounds(join.column())
                                .isConnected(Range.closed(
                                        join.keys().min(), join.keys().max())));
    }

    private Range<Long> bounds(int column) {
        String name = file.schema().getFieldName(column);
        for (ColumnChunkMetaData chunk : facts.getColumns()) {
            Statistics<?> statistics = chunk.getStatistics();
            if (chunk.getPath().size() == 1
                    && chunk.getPath().toDotString().equals(name)
                    && statistics != null
                    && statistics.hasNonNullValue()
                    && statistics.genericGetMin() instanceof Number min
                    && statistics.genericGetMax() instanceof Number max
                    && min.longValue() <= max.longValue()) {
                ParquetColumn type = file.columns().get(column);
                return Range.closed(
                        type.fromNumber().applyAsLong(min.longValue()),
                        type.fromNumber().applyAsLong(max.longValue()));
            }
        }
        return Range.all();
    }
}
