package dev.tufa.metadata;

import dev.tufa.metadata.gather.Keys;
import dev.tufa.spi.statistics.ColumnStatistics;
import dev.tufa.spi.statistics.ProbeKeys;
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** The column of a table whose values a node's column holds unchanged. */
record Origin(BaseTable table, int column) {
    @Nullable
    ColumnStatistics statistics() {
        return table.statistics(column);
    }

    /** The column's frequent keys, with a sample of its others if the table can draw one. */
    ProbeKeys probeKeys() {
        ProbeKeys gathered = Objects.requireNonNull(table.statistics()).probeKeys(column);
        return gathered != null
                ? gathered
                : Keys.toProbe(Objects.requireNonNull(statistics()).frequent(), new long[0], 0);
    }

    /** How many times larger the column's join with itself is than if its values were equally frequent. */
    double skew() {
        ColumnStatistics column = isKey() ? null : statistics();
        if (column == null || column.nullShare() >= 1) {
            return 1;
        }
        double present = 1 - column.nullShare();
        double rest = column.restShare() * column.restShare() / Math.max(1, column.restDistinct());
        return (column.frequent().collisionChance() + rest) * column.distinct() / (present * present);
    }

    RelDataType type() {
        return table.type(column);
    }

    boolean isKey() {
        return table.isKey(ImmutableBitSet.of(column));
    }
}
