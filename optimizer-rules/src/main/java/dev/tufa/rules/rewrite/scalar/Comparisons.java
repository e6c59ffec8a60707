package dev.tufa.rules.rewrite.scalar;

import static java.util.Objects.requireNonNull;

import dev.tufa.spi.Evaluator;
import dev.tufa.spi.rex.WideningCasts;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Brings comparisons to the form that scans and estimates use: a bare column on the left, a constant on the right. */
final class Comparisons {
    private final Evaluator evaluator;
    private final Expressions rex;
    private final Rules rules;

    Comparisons(Evaluator evaluator, Expressions rex, Rules rules) {
        this.evaluator = evaluator;
        this.rex = rex;
        this.rules = rules;
    }

    /** The operator that is NOT of a comparison or test; null for other kinds. */
    static @Nullable SqlOperator opposite(SqlKind kind) {
        return switch (kind) {
            case EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
                RelOptUtil.op(kind.negateNullSafe(), SqlStdOperatorTable.NOT);
            case IS_NULL -> SqlStdOperatorTable.IS_NOT_NULL;
            case IS_NOT_NULL -> SqlStdOperatorTable.IS_NULL;
            case IS_TRUE -> SqlStdOperatorTable.IS_NOT_TRUE;
            case IS_NOT_TRUE -> SqlStdOperatorTable.IS_TRUE;
            case IS_FALSE -> SqlStdOperatorTable.IS_NOT_FALSE;
            case IS_NOT_FALSE -> SqlStdOperatorTable.IS_FALSE;
            case IS_DISTINCT_FROM -> SqlStdOperatorTable.IS_NOT_DISTINCT_FROM;
            case IS_NOT_DISTINCT_FROM -> SqlStdOperatorTable.IS_DISTINCT_FROM;
            default -> null;
        };
    }

    RexNode normalize(RexCall call, boolean nullIsFalse) {
        RexNode left = call.operands.get(0);
        RexNode right = call.operands.get(1);
        if (Columns.noneIn(left) && !Columns.noneIn(right)) {
            return normalize(rex.test(requireNonNull(call.getOperator().reverse()), right, left), nullIsFalse);
        }
        if (nullIsFalse
                && left instanceof Column
                && left.equals(right)
                && call.getKind() == SqlKind.EQUALS
                && rules.fire(Rule.SIMPLIFY_LOGIC)) {
            return rex.isNotNull(left);
        }
        if (!rules.allow(Rule.NARROW_COMPARISONS)) {
            return call;
        }
        RexCall narrower = left.getKind() == SqlKind.CAST && right instanceof RexLiteral constant
                ? ontoColumn(call, (RexCall) left, constant)
                : Expressions.mapOperands(call, Comparisons::withoutIdleCast);
        return narrower != call && rules.fire(Rule.NARROW_COMPARISONS) ? normalize(narrower, nullIsFalse) : call;
    }

    private RexCall ontoColumn(RexCall comparison, RexCall cast, RexLiteral constant) {
        Evaluator.Narrowed narrowed = evaluator.narrow(cast, constant);
        if (narrowed == null) {
            return comparison;
        }
        RexNode operand = cast.operands.get(0);
        if (narrowed.exact()) {
            return rex.test(comparison.getOperator(), operand, narrowed.floor());
        }
        // The constant lies strictly between the floor and the next value, so no value equals it.
        return switch (comparison.getKind()) {
            case LESS_THAN, LESS_THAN_OR_EQUAL ->
                rex.test(SqlStdOperatorTable.LESS_THAN_OR_EQUAL, operand, narrowed.floor());
            case GREATER_THAN, GREATER_THAN_OR_EQUAL ->
                rex.test(SqlStdOperatorTable.GREATER_THAN, operand, narrowed.floor());
            default -> comparison;
        };
    }

    /** Integers of any widths, and texts of any greatest lengths, compare without a cast. */
    private static RexNode withoutIdleCast(RexNode expression) {
        if (expression.getKind() != SqlKind.CAST) {
            return expression;
        }
        RexNode operand = Expressions.operand(expression, 0);
        RelDataType from = operand.getType();
        RelDataType to = expression.getType();
        boolean alike = (SqlTypeUtil.isIntType(from) && SqlTypeUtil.isIntType(to))
                || (from.getSqlTypeName() == SqlTypeName.VARCHAR && to.getSqlTypeName() == SqlTypeName.VARCHAR);
        return alike && WideningCasts.widens(from, to) ? operand : expression;
    }
}
