package dev.tufa.functions;

import com.google.common.collect.ImmutableList;
import dev.tufa.functions.number.DecimalTypes;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.rex.FramedFunction;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlAggFunction;
import org.jspecify.annotations.Nullable;

/** Makes calls with an OVER clause. */
public final class Windows {
    /** What a frame's offsets count. */
    public enum Unit {
        ROWS,
        RANGE,
        GROUPS
    }

    /** A frame as written; its offsets are constant and may still be of unknown type. */
    public record Frame(Unit unit, RexWindowBound lower, RexWindowBound upper, RexWindowExclusion exclusion) {}

    private Windows() {}

    public static RexNode over(
            Calls.Aggregation call,
            @Nullable RexNode filter,
            List<RexNode> partition,
            List<RexFieldCollation> order,
            Frame frame) {
        SqlAggFunction function = call.function();
        if (filter != null && function.requiresOver()) {
            throw Errors.unsupported("FILTER is not implemented for non-aggregate window functions");
        }
        if (frame.unit() == Unit.GROUPS && order.isEmpty()) {
            throw new TufaException(SqlState.WINDOWING_ERROR, "GROUPS mode requires an ORDER BY clause");
        }
        boolean offsets = frame.lower().getOffset() != null || frame.upper().getOffset() != null;
        boolean countsGroups = frame.unit() == Unit.GROUPS && offsets && function.allowsFraming();
        List<RexNode> operands = new ArrayList<>(call.arguments());
        if (filter != null) {
            operands.add(filter);
        }
        return Types.REX.makeOver(
                call.type(),
                filter != null || countsGroups
                        ? new FramedFunction(function, call.type(), filter != null, countsGroups)
                        : function,
                operands,
                partition,
                ImmutableList.copyOf(order),
                typed(frame.lower(), frame.unit(), order),
                typed(frame.upper(), frame.unit(), order),
                frame.exclusion(),
                /* rows= */ frame.unit() == Unit.ROWS || (frame.unit() == Unit.GROUPS && offsets),
                /* allowPartial= */ true,
                /* nullWhenCountZero= */ false,
                /* distinct= */ false,
                /* ignoreNulls= */ false);
    }

    private static RexWindowBound typed(RexWindowBound bound, Unit unit, List<RexFieldCollation> order) {
        RexNode offset = bound.getOffset();
        if (offset == null) {
            return bound;
        }
        RexNode typed = unit == Unit.RANGE ? rangeOffset(offset, order) : Coercions.assignment(offset, Types.BIGINT);
        return bound.isPreceding() ? RexWindowBounds.preceding(typed) : RexWindowBounds.following(typed);
    }

    private static RexNode rangeOffset(RexNode offset, List<RexFieldCollation> order) {
        if (order.size() != 1) {
            throw new TufaException(
                    SqlState.WINDOWING_ERROR,
                    "RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column");
        }
        RelDataType key = order.get(0).getKey().getType();
        RelDataType given = offset.getType();
        RelDataType wanted = switch (BaseType.of(key)) {
            case INT2, INT4, INT8 -> Types.BIGINT;
            case NUMERIC -> BaseType.of(given).isExact() ? DecimalTypes.asDecimal(given) : Types.NUMERIC;
            case FLOAT4, FLOAT8 -> Types.DOUBLE;
            case DATE, TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL -> Types.INTERVAL;
            default -> null;
        };
        if (wanted == null || !Coercions.canConvertImplicitly(given, wanted)) {
            throw Errors.unsupported("RANGE with offset PRECEDING/FOLLOWING is not supported for column type "
                    + Types.baseName(key) + " and offset type " + Types.baseName(given));
        }
        return Coercions.implicit(offset, wanted);
    }
}
