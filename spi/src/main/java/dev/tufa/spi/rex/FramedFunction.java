package dev.tufa.spi.rex;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.util.Optionality;

/**
 * A window function with the clauses that Calcite's {@code RexOver} has no place for. To rules it is a function that
 * they do not know, so they leave it alone.
 */
public final class FramedFunction extends SqlAggFunction {
    private final SqlAggFunction function;
    private final boolean filtered;
    private final boolean countsGroups;

    /**
     * @param filtered whether the call's last operand is a FILTER condition rather than an argument
     * @param countsGroups whether the frame, written as ROWS, is a GROUPS frame
     */
    public FramedFunction(SqlAggFunction function, RelDataType type, boolean filtered, boolean countsGroups) {
        super(
                function.getName() + (filtered ? "_FILTERED" : "") + (countsGroups ? "_BY_GROUPS" : ""),
                null,
                SqlKind.OTHER_FUNCTION,
                ReturnTypes.explicit(type),
                null,
                OperandTypes.VARIADIC,
                SqlFunctionCategory.SYSTEM,
                false,
                true,
                Optionality.FORBIDDEN);
        this.function = function;
        this.filtered = filtered;
        this.countsGroups = countsGroups;
    }

    /** The function of a window call, whether or not it is framed. */
    public static SqlAggFunction inner(RexCall call) {
        return call.getOperator() instanceof FramedFunction framed
                ? framed.function
                : (SqlAggFunction) call.getOperator();
    }

    /** Whether a window call's last operand is a FILTER condition. */
    public static boolean isFiltered(RexCall call) {
        return call.getOperator() instanceof FramedFunction framed && framed.filtered;
    }

    public SqlAggFunction function() {
        return function;
    }

    public boolean filtered() {
        return filtered;
    }

    public boolean countsGroups() {
        return countsGroups;
    }
}
