package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Expressions;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * One aggregate call and the column that it defines.
 *
 * @param filter the rows that the call sees are those for which it is true
 */
public record Measure(
        Column column,
        SqlAggFunction function,
        boolean distinct,
        List<RexNode> arguments,
        RexNode filter,
        List<Ordering> order) {
    /** A call of one of the standard functions whose result has its argument's type. */
    public static Measure picking(Column column, SqlAggFunction function, RexNode argument, RexNode filter) {
        return new Measure(column, function, false, List.of(argument), filter, List.of());
    }

    public static Measure countRows(Context context) {
        Column count = context.columns.create("$count", context.rex.bigint, new Column.Counted());
        return new Measure(count, SqlStdOperatorTable.COUNT, false, List.of(), context.rex.always, List.of());
    }

    public SqlKind kind() {
        return function.getKind();
    }

    /** Whether the result over no rows is zero. For other calls it is null. */
    public boolean startsAtZero() {
        return kind() == SqlKind.COUNT
                || kind() == SqlKind.SUM0
                || function.getName().equalsIgnoreCase("regr_count");
    }

    /** Whether the result is one of the argument's values, and null only if all of them are. */
    public boolean picksValue() {
        return kind() == SqlKind.MIN || kind() == SqlKind.MAX || kind() == SqlKind.ANY_VALUE;
    }

    public boolean ignoresDuplicates() {
        return distinct || picksValue();
    }

    /** Whether the order of the input rows cannot show in the result, rounding apart. */
    public boolean ignoresOrder() {
        return switch (kind()) {
            case COUNT, SUM, SUM0, AVG, MIN, MAX, STDDEV_POP, STDDEV_SAMP, VAR_POP, VAR_SAMP -> true;
            default -> false;
        };
    }

    public List<RexNode> expressions() {
        List<RexNode> expressions = Expressions.concat(arguments, Ordering.keys(order));
        expressions.add(filter);
        return expressions;
    }

    public Measure map(Mapping mapping) {
        return new Measure(
                mapping.column(column),
                function,
                distinct,
                mapping.expressions(arguments),
                mapping.expression(filter),
                mapping.orderings(order));
    }

    public Measure into(Column newColumn) {
        return new Measure(newColumn, function, distinct, arguments, filter, order);
    }

    public Measure withFilter(RexNode newFilter) {
        return new Measure(column, function, distinct, arguments, newFilter, order);
    }

    public Measure withoutDistinct() {
        return new Measure(column, function, false, arguments, filter, order);
    }
}
