package dev.tufa.metadata;

import dev.tufa.spi.data.Layout;
import dev.tufa.spi.statistics.TableStatistics;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Estimates the average bytes of a column's values. */
final class Widths {
    private static final double UNKNOWN_OBJECT_BYTES = 24;

    private Widths() {}

    static double of(RelDataType type, Supplier<@Nullable Origin> originOfColumn) {
        if (Layout.of(type) != Layout.OBJECT) {
            return Long.BYTES;
        }
        Origin origin = originOfColumn.get();
        TableStatistics statistics = origin == null ? null : origin.table().statistics();
        Double measured = origin == null || statistics == null ? null : statistics.width(origin.column());
        if (measured != null) {
            return Math.max(1, measured);
        }
        return SqlTypeUtil.isCharacter(type) && type.getPrecision() > 0
                ? Math.min(type.getPrecision(), UNKNOWN_OBJECT_BYTES)
                : UNKNOWN_OBJECT_BYTES;
    }
}
