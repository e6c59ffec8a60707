package dev.tufa.execution.scan;

import dev.tufa.execution.runtime.ConstantValues;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** A column compared with a constant, the column on the left. */
record Comparison(ColumnOperand column, SqlKind kind, RexNode constant) {
    static boolean isComparison(RexNode node) {
        return switch (node.getKind()) {
            case EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL -> true;
            default -> false;
        };
    }

    static @Nullable Comparison of(RexNode node) {
        if (!isComparison(node)) {
            return null;
        }
        RexNode left = ((RexCall) node).getOperands().get(0);
        RexNode right = ((RexCall) node).getOperands().get(1);
        boolean reversed = ConstantValues.isConstant(left);
        ColumnOperand column = ColumnOperand.of(reversed ? right : left);
        if (column == null || !(reversed || ConstantValues.isConstant(right))) {
            return null;
        }
        return reversed
                ? new Comparison(column, node.getKind().reverse(), left)
                : new Comparison(column, node.getKind(), right);
    }
}
