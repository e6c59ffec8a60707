package dev.tufa.rules.rewrite.scalar;

import dev.tufa.spi.rex.SingleRow;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** The expression that gives a scalar subquery's value, or fails if it had several rows. */
public final class SingleRowChecks {
    private SingleRowChecks() {}

    public static RexNode checked(Column value, Column count, Expressions rex) {
        return rex.when(rex.test(SingleRow.AT_MOST_ONE_ROW, count), value);
    }

    /**
     * A weaker form of a conjunct that makes no check: it passes the rows that would pass and those that would fail. It
     * can filter early, while the conjunct itself stays behind its guards. Null if the conjunct makes no check.
     */
    public static @Nullable RexNode relax(RexNode conjunct, Expressions rex) {
        List<RexNode> branches = new ArrayList<>();
        RexNode unchecked = unchecked(conjunct, branches, rex);
        return branches.isEmpty() ? null : rex.or(Expressions.concat(List.of(unchecked), branches));
    }

    private static RexNode unchecked(RexNode expression, List<RexNode> failures, Expressions rex) {
        if (!(expression instanceof RexCall call)) {
            return expression;
        }
        if (call.getKind() == SqlKind.CASE
                && call.operands.get(0) instanceof RexCall check
                && check.getOperator() == SingleRow.AT_MOST_ONE_ROW) {
            failures.add(rex.test(SqlStdOperatorTable.GREATER_THAN, check.operands.get(0), rex.integer(1)));
            return rex.as(call.getType(), call.operands.get(1));
        }
        return Expressions.mapOperands(call, operand -> unchecked(operand, failures, rex));
    }
}
