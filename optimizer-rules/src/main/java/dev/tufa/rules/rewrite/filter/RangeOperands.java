package dev.tufa.rules.rewrite.filter;

import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Extend;
import dev.tufa.rules.rewrite.plan.InnerJoin;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.SidedJoin;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Expressions;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * Computes below a join the operands of its inequalities that only their columns' ranges prove safe, as in {@code a.id
 * BETWEEN b.id - 1 AND b.id + 1}. Later phases cannot tell that they are safe, but they can index a plain column.
 */
public final class RangeOperands {
    private final Context context;

    public RangeOperands(Context context) {
        this.context = context;
    }

    public Plan compute(Plan plan) {
        return plan.transform(node -> (node instanceof InnerJoin || node instanceof SidedJoin) ? below(node) : node);
    }

    private Plan below(Plan join) {
        Map<Plan, Map<Column, RexNode>> computed = new HashMap<>();
        Plan changed = join.copy(join.inputs(), condition -> {
            boolean inequality = Expressions.isComparison(condition)
                    && condition.getKind() != SqlKind.EQUALS
                    && condition.getKind() != SqlKind.NOT_EQUALS;
            return inequality
                    ? Expressions.mapOperands((RexCall) condition, operand -> column(operand, join, computed))
                    : condition;
        });
        return computed.isEmpty()
                ? join
                : changed.mapInputs(input -> Extend.of(input, computed.getOrDefault(input, Map.of())));
    }

    private RexNode column(RexNode operand, Plan join, Map<Plan, Map<Column, RexNode>> computed) {
        if (!Columns.noneIn(operand) && context.evaluator.canFailAnywhere(operand) && context.hazards.isSafe(operand)) {
            for (Plan input : join.inputs()) {
                if (Columns.allIn(operand, input.columns())) {
                    return context.define(
                            "$bound", operand, computed.computeIfAbsent(input, absent -> new LinkedHashMap<>()));
                }
            }
        }
        return operand;
    }
}
