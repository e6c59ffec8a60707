package dev.tufa.execution.scan;

import dev.tufa.spi.data.Layout;
import dev.tufa.spi.rex.WideningCasts;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * A column, perhaps under casts that keep its order and lose nothing.
 *
 * @param input its position among the scan's input references
 * @param stored its type in the table
 * @param seen its type after the casts
 */
record ColumnOperand(int input, RelDataType stored, RelDataType seen) {
    static @Nullable ColumnOperand of(RexNode node) {
        RexNode inner = node;
        while (inner instanceof RexCall cast && cast.getKind() == SqlKind.CAST) {
            inner = cast.getOperands().get(0);
            if (!keepsValues(inner.getType(), cast.getType())) {
                return null;
            }
        }
        return inner instanceof RexInputRef column
                ? new ColumnOperand(column.getIndex(), column.getType(), node.getType())
                : null;
    }

    private static boolean keepsValues(RelDataType from, RelDataType to) {
        boolean toText = to.getSqlTypeName() == SqlTypeName.VARCHAR && to.getPrecision() < 0;
        return WideningCasts.widens(from, to)
                || (SqlTypeUtil.isCharacter(from) && toText)
                || (Layout.of(from) == Layout.DOUBLE && to.getSqlTypeName() == SqlTypeName.DOUBLE);
    }

    Layout layout() {
        return Layout.of(stored);
    }

    boolean isText() {
        return SqlTypeUtil.isCharacter(stored);
    }

    /** Whether the casts leave the stored whole numbers as they are. */
    boolean isPlainLong() {
        return layout() == Layout.LONG
                && (SqlTypeUtil.isExactNumeric(stored)
                        ? stored.getScale() == seen.getScale()
                        : stored.getSqlTypeName() == seen.getSqlTypeName());
    }
}
