package dev.tufa.execution.window;

import dev.tufa.spi.data.Vector;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.jspecify.annotations.Nullable;

/** A window call, with its arguments and FILTER condition for each row. */
record Call(
        SqlAggFunction function,
        RelDataType type,
        List<RelDataType> argumentTypes,
        List<Vector> arguments,
        @Nullable Vector filter) {

    /** For each row, how many of those before it pass the filter with no argument null. */
    int[] runningCounts(int size) {
        Vector[] columns = arguments.toArray(new Vector[0]);
        int[] counts = new int[size + 1];
        for (int row = 0; row < size; row++) {
            boolean counted = admits(row);
            for (Vector argument : columns) {
                counted &= !argument.isNull(row);
            }
            counts[row + 1] = counts[row] + (counted ? 1 : 0);
        }
        return counts;
    }

    boolean admits(int row) {
        return filter == null || (!filter.isNull(row) && filter.longs[row] != 0);
    }
}
