package dev.tufa.metadata;

import com.google.common.collect.Range;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** An input's rows with the results of window functions. Of those, ranks can be estimated. */
final class WindowEstimate extends ExtendedEstimate {
    private static final Set<SqlKind> RANKS = Set.of(SqlKind.ROW_NUMBER, SqlKind.RANK, SqlKind.DENSE_RANK);

    /** Some partitions are larger than the average, so ranks past its last are not ruled out. */
    private static final double LEAST_SHARE = 0.1;

    /** By added column that is a rank, the columns that partition it. */
    private final Map<Integer, ImmutableBitSet> rankPartitions = new HashMap<>();

    private final Estimate input;

    WindowEstimate(Estimate input, Window window) {
        super(input, window.getInput().getRowType().getFieldCount(), Sourced.exact(1));
        this.input = input;
        int column = window.getInput().getRowType().getFieldCount();
        for (Window.Group group : window.groups) {
            for (Window.RexWinAggCall call : group.aggCalls) {
                if (RANKS.contains(call.getKind())) {
                    rankPartitions.put(column, group.keys);
                }
                column++;
            }
        }
    }

    @Override
    protected ColumnEstimate deriveColumn(int column) {
        return rankPartitions.containsKey(column)
                ? ColumnEstimate.of(lastRank(column), 0, Source.DISTINCT_COUNTS)
                : super.deriveColumn(column);
    }

    @Override
    public @Nullable Double computedShare(int column, ValueSet values) {
        if (!rankPartitions.containsKey(column)) {
            return super.computedShare(column, values);
        }
        double last = lastRank(column);
        double ranks = 0;
        for (Range<Point> range : values.ranges().asRanges()) {
            double first = Math.max(1, Math.ceil(ValueSet.least(range)));
            ranks += Math.max(0, Math.min(last, Math.floor(ValueSet.greatest(range))) - first + 1);
        }
        return Math.max(LEAST_SHARE / last, ranks / last);
    }

    private double lastRank(int column) {
        return Math.max(1, rows() / input.groups(Objects.requireNonNull(rankPartitions.get(column))));
    }
}
