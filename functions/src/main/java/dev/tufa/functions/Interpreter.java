package dev.tufa.functions;

import dev.tufa.spi.Evaluator.RowFunction;
import dev.tufa.spi.rex.BoxedValues;
import dev.tufa.spi.rex.Literals;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUnknownAs;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Sarg;
import org.jspecify.annotations.Nullable;

/** Evaluates expressions over boxed values without generating code: for constants, samples and short jobs. */
public final class Interpreter {
    static final Long TRUE = 1L;
    static final Long FALSE = 0L;
    private static final Object[] NO_ROW = {};

    private final RunContext context;
    private final List<? extends @Nullable Object> parameters;

    private Interpreter(RunContext context, List<? extends @Nullable Object> parameters) {
        this.context = context;
        this.parameters = parameters;
    }

    /** Prepares an expression over input references and parameters. A set-returning call gives an iterator, or null. */
    public static RowFunction compile(
            RexNode expression, RunContext context, List<? extends @Nullable Object> parameters) {
        return new Interpreter(context, parameters).compile(expression);
    }

    /** The boxed value of an expression that reads no column and no parameter. */
    public static @Nullable Object evaluate(RexNode constant, RunContext context) {
        return compile(constant, context, List.of()).apply(NO_ROW);
    }

    private RowFunction compile(RexNode node) {
        if (node instanceof RexInputRef reference) {
            int index = reference.getIndex();
            return row -> row[index];
        }
        if (node instanceof RexCall call) {
            return compileCall(call);
        }
        Object value = node instanceof RexDynamicParam parameter
                ? parameters.get(parameter.getIndex())
                : Literals.value((RexLiteral) node);
        return row -> value;
    }

    private RowFunction compileCall(RexCall call) {
        if (call.isA(SqlKind.SEARCH)) {
            return search(call);
        }
        RowFunction[] operands = new RowFunction[call.getOperands().size()];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = compile(call.getOperands().get(i));
        }
        return switch (call.getKind()) {
            case AND -> row -> connect(operands, FALSE, row);
            case OR -> row -> connect(operands, TRUE, row);
            case NOT -> row -> operands[0].apply(row) instanceof Long value ? box(value == 0) : null;
            case IS_NULL -> row -> box(operands[0].apply(row) == null);
            case IS_NOT_NULL -> row -> box(operands[0].apply(row) != null);
            case IS_TRUE -> row -> box(TRUE.equals(operands[0].apply(row)));
            case IS_NOT_TRUE -> row -> box(!TRUE.equals(operands[0].apply(row)));
            case IS_FALSE -> row -> box(FALSE.equals(operands[0].apply(row)));
            case IS_NOT_FALSE -> row -> box(!FALSE.equals(operands[0].apply(row)));
            case EQUALS -> compare(call, operands, order -> order == 0);
            case NOT_EQUALS -> compare(call, operands, order -> order != 0);
            case LESS_THAN -> compare(call, operands, order -> order < 0);
            case LESS_THAN_OR_EQUAL -> compare(call, operands, order -> order <= 0);
            case GREATER_THAN -> compare(call, operands, order -> order > 0);
            case GREATER_THAN_OR_EQUAL -> compare(call, operands, order -> order >= 0);
            case IS_DISTINCT_FROM -> distinct(call, operands, true);
            case IS_NOT_DISTINCT_FROM -> distinct(call, operands, false);
            case CASE -> row -> choose(operands, row);
            case COALESCE -> row -> firstValue(operands, row);
            default -> new Invocation(call, operands, context);
        };
    }

    private RowFunction search(RexCall call) {
        RexNode operand = call.getOperands().get(0);
        RowFunction values = compile(operand);
        Sarg<?> sarg = Objects.requireNonNull(((RexLiteral) call.getOperands().get(1)).getValueAs(Sarg.class));
        ValueSet set = new ValueSet(sarg, operand.getType());
        Long forNull = sarg.nullAs == RexUnknownAs.UNKNOWN ? null : box(sarg.nullAs == RexUnknownAs.TRUE);
        return row -> {
            Object value = values.apply(row);
            return value == null ? forNull : box(set.contains(value));
        };
    }

    static Long box(boolean truth) {
        return truth ? TRUE : FALSE;
    }

    private static @Nullable Object connect(RowFunction[] operands, Long decisive, @Nullable Object[] row) {
        boolean unknown = false;
        for (RowFunction operand : operands) {
            Object value = operand.apply(row);
            if (decisive.equals(value)) {
                return decisive;
            }
            unknown |= value == null;
        }
        return unknown ? null : box(decisive == 0);
    }

    private static RowFunction compare(RexCall call, RowFunction[] operands, IntPredicate holds) {
        Comparator<Object> order = order(call);
        return row -> {
            Object left = operands[0].apply(row);
            Object right = operands[1].apply(row);
            return left == null || right == null ? null : box(holds.test(order.compare(left, right)));
        };
    }

    private static RowFunction distinct(RexCall call, RowFunction[] operands, boolean wanted) {
        Comparator<@Nullable Object> order = Comparator.nullsLast(order(call));
        return row -> box((order.compare(operands[0].apply(row), operands[1].apply(row)) != 0) == wanted);
    }

    private static Comparator<Object> order(RexCall comparison) {
        return BoxedValues.comparator(comparison.getOperands().get(0).getType());
    }

    private static @Nullable Object choose(RowFunction[] operands, @Nullable Object[] row) {
        for (int i = 0; i + 1 < operands.length; i += 2) {
            if (TRUE.equals(operands[i].apply(row))) {
                return operands[i + 1].apply(row);
            }
        }
        return operands[operands.length - 1].apply(row);
    }

    private static @Nullable Object firstValue(RowFunction[] operands, @Nullable Object[] row) {
        for (RowFunction operand : operands) {
            Object value = operand.apply(row);
            if (value != null) {
                return value;
            }
        }
        return null;
    }
}
