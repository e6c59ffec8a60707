package dev.tufa.execution.scan;

import java.util.function.Function;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The boxed values, in one run, of the expressions that are the same for every row. */
@FunctionalInterface
interface RunConstants {
    @Nullable
    Object valueOf(RexNode constant);

    /** Something that a plan can make only once a run gives its constants their values. */
    @FunctionalInterface
    interface Late<T> extends Function<RunConstants, T> {}

    static boolean isConstant(RexNode node) {
        if (node instanceof RexCall call) {
            return call.getOperator().isDeterministic()
                    && call.getOperands().stream().allMatch(RunConstants::isConstant);
        }
        return node instanceof RexLiteral
                || node instanceof RexDynamicParam
                || (node instanceof RexFieldAccess field && field.getReferenceExpr() instanceof RexCorrelVariable);
    }
}
