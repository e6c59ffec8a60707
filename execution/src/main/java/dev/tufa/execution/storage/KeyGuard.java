package dev.tufa.execution.storage;

import dev.tufa.execution.memory.MemoryAccountant;
import dev.tufa.functions.Values;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Enforces one key for one snapshot. While whole-number keys arrive in ascending order, the last one is all that it
 * keeps. After that it needs an index.
 *
 * @param last the greatest key while the order lasts (empty before the first row), else null
 * @param index an index that holds at least all the snapshot's rows, if one is kept
 */
record KeyGuard(
        TableDefinition table,
        UniqueKey key,
        MemoryAccountant memory,
        long @Nullable [] last,
        @Nullable KeyIndex index) {

    static KeyGuard empty(TableDefinition table, UniqueKey key, MemoryAccountant memory) {
        boolean wholeNumbers = key.columns().stream().allMatch(column -> Layout.of(table.type(column)) == Layout.LONG);
        return new KeyGuard(table, key, memory, wholeNumbers ? new long[0] : null, null);
    }

    /** Checks the rows from {@code firstNew} on, and returns the guard of the snapshot that has them. */
    KeyGuard admit(SegmentList data, long firstNew) {
        if (last != null) {
            Order order = new Order(last);
            if (data.visitFrom(firstNew, key.columns(), order::continuesWith)) {
                return new KeyGuard(table, key, memory, order.last, null);
            }
        }
        KeyIndex usable = index != null && index.isWorthKeeping(firstNew)
                ? index
                : new KeyIndex(key.columns(), memory, "constraint \"" + key.name() + "\"");
        long duplicate = usable.add(data, usable == index ? firstNew : 0);
        if (duplicate >= 0) {
            throw new RowRejected(duplicate - firstNew, SqlState.UNIQUE_VIOLATION, describe(data, duplicate));
        }
        // Most tables are loaded once, so an index is kept only from the second write on.
        return new KeyGuard(table, key, memory, null, firstNew == 0 ? null : usable);
    }

    private String describe(SegmentList data, long position) {
        StringJoiner names = new StringJoiner(", ");
        StringJoiner values = new StringJoiner(", ");
        for (int column : key.columns()) {
            names.add(table.columnName(column));
            Object value = Objects.requireNonNull(data.get(position, column));
            values.add(Values.toText(value, table.type(column), ZoneOffset.UTC));
        }
        return "duplicate key value violates unique constraint \"%s\": key (%s)=(%s) already exists"
                .formatted(key.name(), names, values);
    }

    /** Follows keys for as long as each is greater than the one before. */
    private static final class Order {
        private long[] last;

        Order(long[] last) {
            this.last = last;
        }

        boolean continuesWith(Batch keys) {
            for (Vector column : keys.columns) {
                if (column.nulls != null) {
                    return false;
                }
            }
            for (int row = 1; row < keys.size; row++) {
                if (!ascends(keys.columns, row)) {
                    return false;
                }
            }
            boolean follows = Arrays.compare(last, keyAt(keys, 0)) < 0;
            last = keyAt(keys, keys.size - 1);
            return follows;
        }

        private static boolean ascends(Vector[] columns, int row) {
            for (Vector column : columns) {
                if (column.longs[row] != column.longs[row - 1]) {
                    return column.longs[row] > column.longs[row - 1];
                }
            }
            return false;
        }

        private static long[] keyAt(Batch keys, int row) {
            long[] values = new long[keys.columns.length];
            Arrays.setAll(values, column -> keys.columns[column].longs[row]);
            return values;
        }
    }
}
