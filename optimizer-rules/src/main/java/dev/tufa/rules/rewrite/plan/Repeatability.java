package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.rules.rewrite.scalar.Hazards;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Tells whether a plan may be evaluated more or less often than the query says. */
public final class Repeatability {
    private Repeatability() {}

    public static boolean isVolatile(Plan plan) {
        return plan.contains(node -> node.expressions().stream().anyMatch(Hazards::isVolatile));
    }

    /** Whether two evaluations must give the same rows: nothing is volatile, and nothing depends on the rows' order. */
    public static boolean isRepeatable(Plan plan) {
        return !isVolatile(plan) && !plan.contains(Repeatability::dependsOnArrival);
    }

    private static boolean dependsOnArrival(Plan node) {
        if (node instanceof Order order) {
            return order.dropsRows() && !Keys.isUnique(order.input(), plainColumns(Ordering.keys(order.keys)));
        }
        if (node instanceof Group group) {
            return !group.measures.stream().allMatch(measure -> measure.ignoresOrder() && !rounds(measure.column()));
        }
        if (node instanceof Over over) {
            return over.calls.stream().anyMatch(Repeatability::dependsOnTies)
                    && !Keys.isUnique(
                            over.input(), plainColumns(Expressions.concat(over.partition, Ordering.keys(over.order))));
        }
        return false;
    }

    private static boolean dependsOnTies(Over.Call call) {
        return switch (call.function().getKind()) {
            case RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> false;
            case COUNT, SUM, SUM0, AVG, MIN, MAX -> call.frame().rows() || rounds(call.column());
            default -> true;
        };
    }

    private static boolean rounds(Column result) {
        return SqlTypeUtil.isApproximateNumeric(result.getType());
    }

    private static ImmutableBitSet plainColumns(List<RexNode> expressions) {
        return Columns.of(expressions.stream().filter(Column.class::isInstance).toList());
    }
}
