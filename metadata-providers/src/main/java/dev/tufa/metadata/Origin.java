package dev.tufa.metadata;

import dev.tufa.spi.statistics.ColumnStatistics;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** The column of a table whose values a node's column holds unchanged. */
record Origin(BaseTable table, int column) {
    @Nullable
    ColumnStatistics statistics() {
        return table.statistics(column);
    }

    RelDataType type() {
        return table.type(column);
    }

    boolean isKey() {
        return table.isKey(ImmutableBitSet.of(column));
    }
}
