package dev.tufa.metadata;

import dev.tufa.spi.Evaluator;
import dev.tufa.spi.rex.BoxedValues;
import dev.tufa.spi.statistics.ColumnStatistics;
import dev.tufa.spi.statistics.FrequentValues;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjDoubleConsumer;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A value that many of a node's rows hold in one column.
 *
 * @param boxed null for NULL
 */
public record HotValue(@Nullable Object boxed, RexLiteral literal, double share) {
    /** Those of a column that hold at least a share of the rows. Conditions on other columns are taken to keep shares. */
    static List<HotValue> of(Estimate rows, int column, RelDataType type, double least, Evaluator evaluator) {
        List<HotValue> hot = new ArrayList<>();
        if (rows.isUnique(ImmutableBitSet.of(column))) {
            return hot;
        }
        ColumnEstimate values = rows.column(column);
        ObjDoubleConsumer<@Nullable Object> candidates = (value, share) -> {
            RexLiteral literal = share >= least ? evaluator.literal(value, type) : null;
            if (literal != null) {
                hot.add(new HotValue(value, literal, share));
            }
        };
        candidates.accept(null, values.nullShare());
        Origin origin = rows.origin(column);
        ColumnStatistics stored =
                origin == null || !BoxedValues.sameUnits(origin.type(), type) ? null : origin.statistics();
        if (stored != null && stored.nullShare() < 1) {
            FrequentValues frequent = stored.frequent();
            double present = (1 - values.nullShare()) / (1 - stored.nullShare());
            for (int i = 0; i < frequent.size(); i++) {
                Object value = frequent.values().get(i);
                double share = frequent.share(i) * present;
                if (share >= least && allows(values.allowed(), value)) {
                    candidates.accept(value, share);
                }
            }
        }
        return hot;
    }

    private static boolean allows(ValueSet allowed, Object value) {
        Point point = Point.of(value);
        return point == null || allowed.ranges().contains(point);
    }
}
