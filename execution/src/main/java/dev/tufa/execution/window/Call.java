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

    boolean admits(int row) {
        return filter == null || (!filter.isNull(row) && filter.longs[row] != 0);
    }
}
