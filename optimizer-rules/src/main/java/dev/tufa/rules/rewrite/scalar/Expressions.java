package dev.tufa.rules.rewrite.scalar;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.tufa.spi.Evaluator;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.Sarg;

/** Builds expressions exactly as asked: none of Calcite's type inference or simplification runs. */
public final class Expressions {
    public final RexLiteral always;
    public final RexLiteral never;
    public final RelDataType bigint;

    private final RexBuilder builder;
    private final Evaluator evaluator;
    private final RelDataType nullableBoolean;

    public Expressions(RexBuilder builder, Evaluator evaluator) {
        this.builder = builder;
        this.evaluator = evaluator;
        always = builder.makeLiteral(true);
        never = builder.makeLiteral(false);
        bigint = builder.getTypeFactory().createSqlType(SqlTypeName.BIGINT);
        nullableBoolean = builder.getTypeFactory().createTypeWithNullability(always.getType(), true);
    }

    public RelDataType withNullability(RelDataType type, boolean nullable) {
        return type.isNullable() == nullable
                ? type
                : builder.getTypeFactory().createTypeWithNullability(type, nullable);
    }

    public boolean sameType(RelDataType a, RelDataType b) {
        return a == b || withNullability(a, true).equals(withNullability(b, true));
    }

    public RexLiteral bool(boolean value) {
        return value ? always : never;
    }

    public RexLiteral nullOf(RelDataType type) {
        return requireNonNull(evaluator.literal(null, withNullability(type, true)));
    }

    public RexLiteral integer(long value) {
        return builder.makeExactLiteral(BigDecimal.valueOf(value), bigint);
    }

    public RexCall call(RelDataType type, SqlOperator operator, List<? extends RexNode> operands) {
        return (RexCall)
                builder.makeCall(withNullability(type, true), operator, ImmutableList.<RexNode>copyOf(operands));
    }

    public RexCall test(SqlOperator operator, RexNode... operands) {
        return call(nullableBoolean, operator, List.of(operands));
    }

    public RexNode equal(RexNode a, RexNode b) {
        return test(SqlStdOperatorTable.EQUALS, a, b);
    }

    public RexNode notDistinct(RexNode a, RexNode b) {
        return test(SqlStdOperatorTable.IS_NOT_DISTINCT_FROM, a, b);
    }

    public List<RexNode> notDistinct(List<? extends RexNode> left, List<? extends RexNode> right) {
        return IntStream.range(0, left.size())
                .mapToObj(i -> notDistinct(left.get(i), right.get(i)))
                .toList();
    }

    public RexNode not(RexNode operand) {
        return test(SqlStdOperatorTable.NOT, operand);
    }

    public RexNode isTrue(RexNode operand) {
        return test(SqlStdOperatorTable.IS_TRUE, operand);
    }

    public RexNode isNotNull(RexNode operand) {
        return test(SqlStdOperatorTable.IS_NOT_NULL, operand);
    }

    public RexNode and(List<? extends RexNode> terms) {
        return connect(SqlStdOperatorTable.AND, terms, always);
    }

    public RexNode or(List<? extends RexNode> terms) {
        return connect(SqlStdOperatorTable.OR, terms, never);
    }

    private RexNode connect(SqlOperator operator, List<? extends RexNode> terms, RexNode neutral) {
        return switch (terms.size()) {
            case 0 -> neutral;
            case 1 -> terms.get(0);
            default -> call(nullableBoolean, operator, terms);
        };
    }

    public RexNode choose(RexNode condition, RexNode then, RexNode otherwise) {
        return condition.isAlwaysTrue()
                ? then
                : call(then.getType(), SqlStdOperatorTable.CASE, List.of(condition, then, otherwise));
    }

    /** The value where the condition is true, and NULL elsewhere. */
    public RexNode when(RexNode condition, RexNode value) {
        return choose(condition, value, nullOf(value.getType()));
    }

    public RexNode coalesce(RexNode first, RexNode second) {
        return call(first.getType(), SqlStdOperatorTable.COALESCE, List.of(first, second));
    }

    /** The expression itself if it has the type, else a cast. */
    public RexNode as(RelDataType type, RexNode expression) {
        if (sameType(type, expression.getType())) {
            return expression;
        }
        RexCall cast = call(type, SqlStdOperatorTable.CAST, List.of(expression));
        RexLiteral folded = expression instanceof RexLiteral ? evaluator.fold(cast) : null;
        return folded == null ? cast : folded;
    }

    public RexNode search(RexNode operand, Sarg<?> values, RelDataType type) {
        return test(SqlStdOperatorTable.SEARCH, operand, builder.makeSearchArgumentLiteral(values, type));
    }

    /** The call over changed operands, or the same object if none changed. */
    public static RexCall mapOperands(RexCall call, UnaryOperator<RexNode> change) {
        List<RexNode> changed = null;
        for (int i = 0; i < call.operands.size(); i++) {
            RexNode operand = call.operands.get(i);
            RexNode result = change.apply(operand);
            if (result != operand) {
                changed = changed == null ? new ArrayList<>(call.operands) : changed;
                changed.set(i, result);
            }
        }
        return changed == null ? call : call.clone(call.getType(), changed);
    }

    /** The terms of nested ANDs in order, without TRUE. */
    public static List<RexNode> conjuncts(RexNode condition) {
        return condition instanceof RexLiteral && condition.isAlwaysTrue() ? List.of() : terms(SqlKind.AND, condition);
    }

    /** The terms of nested calls of one kind, in order. */
    public static List<RexNode> terms(SqlKind kind, RexNode expression) {
        List<RexNode> terms = new ArrayList<>();
        addTerms(kind, expression, terms);
        return terms;
    }

    private static void addTerms(SqlKind kind, RexNode expression, List<RexNode> terms) {
        if (expression.getKind() == kind) {
            ((RexCall) expression).operands.forEach(operand -> addTerms(kind, operand, terms));
        } else {
            terms.add(expression);
        }
    }

    public static RexNode operand(RexNode call, int index) {
        return ((RexCall) call).operands.get(index);
    }

    public static boolean isComparison(RexNode expression) {
        return switch (expression.getKind()) {
            case EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL -> true;
            default -> false;
        };
    }

    public static boolean isNull(RexNode expression) {
        return expression instanceof RexLiteral literal && literal.isNull();
    }

    /** Whether an expression is the literal FALSE or NULL. */
    public static boolean isNeverTrue(RexNode expression) {
        return expression instanceof RexLiteral && !expression.isAlwaysTrue();
    }

    public static <T> List<T> concat(Collection<? extends T> first, Collection<? extends T> second) {
        List<T> both = new ArrayList<>(first.size() + second.size());
        both.addAll(first);
        both.addAll(second);
        return both;
    }
}
