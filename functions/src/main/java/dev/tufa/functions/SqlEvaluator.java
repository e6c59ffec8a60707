package dev.tufa.functions;

import dev.tufa.functions.text.LikePattern;
import dev.tufa.spi.Evaluator;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.data.Numeric;
import dev.tufa.spi.rex.BoxedValues;
import dev.tufa.spi.rex.CalciteEvaluator;
import dev.tufa.spi.rex.Literals;
import dev.tufa.spi.rex.SingleRow;
import dev.tufa.spi.rex.WideningCasts;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.jspecify.annotations.Nullable;

/** Answers the optimizer's questions with the very functions that a query runs. It has no state. */
public final class SqlEvaluator implements Evaluator {
    @Override
    public @Nullable RexLiteral fold(RexNode expression) {
        if (expression instanceof RexLiteral literal) {
            return literal;
        }
        if (!isSelfContained(expression, false)) {
            return null;
        }
        try {
            return literal(Interpreter.evaluate(expression, RunContext.NONE), expression.getType());
        } catch (TufaException failure) {
            return null;
        }
    }

    @Override
    public @Nullable RowFunction compile(RexNode expression) {
        return isSelfContained(expression, true) ? Interpreter.compile(expression, RunContext.NONE, List.of()) : null;
    }

    /** Whether an expression is the same in every run: it reads nothing but literals and, if allowed, its row. */
    private static boolean isSelfContained(RexNode node, boolean rowAllowed) {
        if (!(node instanceof RexCall call)) {
            return node instanceof RexLiteral || (rowAllowed && node instanceof RexInputRef);
        }
        if (call instanceof RexSubQuery || call instanceof RexOver || Calls.isSetReturning(call)) {
            return false;
        }
        for (RexNode operand : call.getOperands()) {
            if (!isSelfContained(operand, rowAllowed)) {
                return false;
            }
        }
        return switch (call.getKind()) {
            case CAST -> !Casts.readsContext(call.getOperands().get(0).getType(), call.getType());
            default ->
                call.getOperator().isDeterministic() && !call.getOperator().isDynamicFunction();
        };
    }

    @Override
    public @Nullable Object value(RexLiteral literal) {
        return Literals.value(literal);
    }

    @Override
    public @Nullable RexLiteral literal(@Nullable Object value, RelDataType type) {
        return Constants.LITERALS.literal(value, type);
    }

    @Override
    public Comparator<Object> comparator(RelDataType type) {
        return BoxedValues.comparator(type);
    }

    @Override
    public boolean canFail(RexCall call) {
        if (CalciteEvaluator.isStructural(call)) {
            return false;
        }
        List<RexNode> operands = call.getOperands();
        if (call.getOperator() instanceof ScalarOperator operator) {
            return !operator.signature.has("safe") && !(operator.signature.has("vetted") && passesTrial(call));
        }
        return switch (call.getKind()) {
            case CAST -> Casts.canFail(operands.get(0).getType(), call.getType()) && !succeeds(call);
            case PLUS, MINUS, TIMES, DIVIDE, MOD, MINUS_PREFIX -> Arithmetic.canFail(call);
            // A parameter's pattern is bad for all rows or none, so nothing is gained by keeping it from a scan.
            case LIKE ->
                operands.get(1) instanceof RexLiteral literal
                        ? Literals.value(literal) instanceof String pattern && !LikePattern.isValid(pattern)
                        : !(operands.get(1) instanceof RexDynamicParam);
            default -> true;
        };
    }

    /** Tries a call with a stand-in for its subject, on which failure does not depend; a unit or zone may come before it. */
    private boolean passesTrial(RexCall call) {
        List<RexNode> operands = new ArrayList<>(call.getOperands());
        int varying = Binding.of(call).arguments().get(0) instanceof Binding.Operand ? 0 : 1;
        RelDataType type = operands.get(varying).getType();
        Object zero = type.getScale() < 0 && BaseType.of(type).isExact() ? new Numeric(BigDecimal.ZERO) : 0L;
        operands.set(varying, Constants.of(BaseType.of(type).isString() ? "" : zero, type));
        return succeeds(call.clone(call.getType(), operands));
    }

    private static boolean succeeds(RexNode constant) {
        if (!isSelfContained(constant, false)) {
            return false;
        }
        try {
            Interpreter.evaluate(constant, RunContext.NONE);
            return true;
        } catch (TufaException failure) {
            return false;
        }
    }

    @Override
    public boolean isStrict(RexCall call) {
        if (call.getOperator() instanceof ScalarOperator operator) {
            return operator.signature.isStrict();
        }
        return switch (call.getKind()) {
            case NOT, CAST, LIKE, PLUS, MINUS, TIMES, DIVIDE, MOD, MINUS_PREFIX -> true;
            case EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL -> true;
            default -> call.getOperator() == SingleRow.AT_MOST_ONE_ROW;
        };
    }

    @Override
    public @Nullable Narrowed narrow(RexCall cast, RexLiteral constant) {
        return WideningCasts.narrow(cast, constant, Constants.LITERALS);
    }
}
