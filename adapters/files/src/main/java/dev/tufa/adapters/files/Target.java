package dev.tufa.adapters.files;

import dev.tufa.execution.storage.MemoryTable;
import dev.tufa.functions.Types;
import dev.tufa.spi.data.Batch;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.calcite.rel.type.RelDataType;

/**
 * The table that COPY adds rows to.
 *
 * @param columns those that the data fills, in its order; the others are null
 * @param listed whether the statement listed them, so that data which names its columns may have others too
 * @param zone the time zone of times that state none
 * @param warnings is told of what was loaded but may not be meant
 */
public record Target(MemoryTable table, List<Integer> columns, boolean listed, ZoneId zone, Consumer<String> warnings) {
    public Target(MemoryTable table, List<Integer> columns, boolean listed, ZoneId zone) {
        this(table, columns, listed, zone, warning -> {});
    }

    public RelDataType filled() {
        return Types.FACTORY.createStructType(
                columns.stream().map(table.rowType().getFieldList()::get).toList());
    }

    /** Marks the columns that the data does not fill as null, in a batch of all the table's. */
    public Batch withNulls(Batch batch) {
        if (columns.size() < batch.columns.length) {
            boolean[] nulls = new boolean[batch.size];
            Arrays.fill(nulls, true);
            boolean[] filled = new boolean[batch.columns.length];
            columns.forEach(column -> filled[column] = true);
            for (int column = 0; column < filled.length; column++) {
                batch.columns[column].nulls = filled[column] ? batch.columns[column].nulls : nulls;
            }
        }
        return batch;
    }
}
