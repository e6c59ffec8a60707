package dev.tufa.rules.rewrite.plan;

import com.google.common.collect.Lists;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Expressions;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/** The input with the results of window calls that share one partitioning and order. */
public final class Over extends Plan {
    /** The rows of a partition that a call sees. Offsets are constant. */
    public record Frame(boolean rows, RexWindowBound lower, RexWindowBound upper, RexWindowExclusion exclusion) {
        private static final Frame UP_TO_ROW = new Frame(
                true,
                RexWindowBounds.UNBOUNDED_PRECEDING,
                RexWindowBounds.CURRENT_ROW,
                RexWindowExclusion.EXCLUDE_NO_OTHER);
    }

    /** One window call and the column that it defines. */
    public record Call(
            Column column,
            SqlAggFunction function,
            List<RexNode> arguments,
            boolean distinct,
            boolean ignoreNulls,
            Frame frame) {
        public boolean isCount() {
            return counts(function);
        }
    }

    public final List<RexNode> partition;
    public final List<Ordering> order;
    public final List<Call> calls;

    public Over(Plan input, List<? extends RexNode> partition, List<Ordering> order, List<Call> calls) {
        super(List.of(input));
        this.partition = List.copyOf(partition);
        this.order = order;
        this.calls = calls;
    }

    /** Whether a window function gives a count of rows, which is never null. */
    public static boolean counts(SqlAggFunction function) {
        return switch (function.getKind()) {
            case ROW_NUMBER, RANK, DENSE_RANK, COUNT -> true;
            default -> false;
        };
    }

    /** Numbers each partition's rows; {@link #number} is the column. */
    public static Over numbering(Plan input, List<? extends RexNode> partition, List<Ordering> order, Context context) {
        Column number = context.columns.create("row_number", context.rex.bigint, new Column.Counted());
        Call call = new Call(number, SqlStdOperatorTable.ROW_NUMBER, List.of(), false, false, Frame.UP_TO_ROW);
        return new Over(input, partition, order, List.of(call));
    }

    /** The partition keys that are plain columns. */
    public List<Column> partitionColumns() {
        return partition.stream()
                .filter(Column.class::isInstance)
                .map(Column.class::cast)
                .toList();
    }

    public Column number() {
        return calls.get(0).column;
    }

    @Override
    public List<RexNode> expressions() {
        List<RexNode> expressions = Expressions.concat(partition, Ordering.keys(order));
        calls.forEach(call -> expressions.addAll(call.arguments));
        return expressions;
    }

    @Override
    public Plan copy(List<Plan> newInputs, Mapping mapping) {
        List<Call> mapped = calls.stream()
                .map(call -> new Call(
                        mapping.column(call.column),
                        call.function,
                        mapping.expressions(call.arguments),
                        call.distinct,
                        call.ignoreNulls,
                        call.frame))
                .toList();
        return new Over(newInputs.get(0), mapping.expressions(partition), mapping.orderings(order), mapped);
    }

    @Override
    ImmutableBitSet deriveColumns() {
        return input().columns().union(Columns.of(Lists.transform(calls, Call::column)));
    }

    @Override
    ImmutableBitSet deriveNotNull() {
        return input().notNull()
                .union(Columns.of(
                        calls.stream().filter(Call::isCount).map(Call::column).toList()));
    }
}
