package dev.tufa.execution.runtime;

import dev.tufa.functions.Constants;
import dev.tufa.functions.Interpreter;
import dev.tufa.spi.Evaluator;
import dev.tufa.spi.rex.Literals;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.jspecify.annotations.Nullable;

/** Evaluates what does not change from row to row: literals, parameters, correlated columns and calls on them. */
public final class ConstantValues {
    private static final @Nullable Object[] NO_ROW = {};

    private ConstantValues() {}

    public static boolean isConstant(RexNode node) {
        if (node instanceof RexCall call) {
            for (RexNode operand : call.getOperands()) {
                if (!isConstant(operand)) {
                    return false;
                }
            }
            return call.getOperator().isDeterministic();
        }
        return !(node instanceof RexInputRef);
    }

    /** The boxed value of an expression that reads no column. */
    public static @Nullable Object evaluate(RexNode node, Context context) {
        if (node instanceof RexLiteral literal) {
            return Literals.value(literal);
        }
        if (node instanceof RexFieldAccess access && access.getReferenceExpr() instanceof RexCorrelVariable variable) {
            return context.get(Slot.of(variable.id))[access.getField().getIndex()];
        }
        return interpret(node, context).apply(NO_ROW);
    }

    /** An expression as a function of boxed rows, with this run's values for all that is not a column. */
    public static Evaluator.RowFunction interpret(RexNode node, Context context) {
        RexNode closed = node.accept(new RexShuttle() {
            @Override
            public RexNode visitFieldAccess(RexFieldAccess access) {
                return Constants.of(evaluate(access, context), access.getType());
            }
        });
        return Interpreter.compile(
                closed, context.options().context(), context.options().parameters());
    }
}
