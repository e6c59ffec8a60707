package dev.tufa.functions;

import dev.tufa.functions.number.Decimals;
import dev.tufa.functions.number.Integers;
import dev.tufa.functions.time.Extraction;
import dev.tufa.functions.time.Field;
import dev.tufa.spi.data.Layout;
import java.math.RoundingMode;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Binds the common functions that give a decimal to methods on longs, where the types let them do without BigDecimal. */
final class UnscaledBindings {
    private UnscaledBindings() {}

    /** Null if the call needs its general method. */
    static @Nullable Binding of(String name, RexCall call) {
        if (BaseType.of(call.getType()) != BaseType.NUMERIC || Layout.of(call.getType()) != Layout.LONG) {
            return null;
        }
        return switch (name) {
            case "extract" -> extraction(call.getOperands());
            case "abs" -> Binding.to(Integers.class, "abs", 1);
            case "round" -> rounding(call, RoundingMode.HALF_UP);
            case "trunc" -> rounding(call, RoundingMode.DOWN);
            case "ceil" -> rounding(call, RoundingMode.CEILING);
            case "floor" -> rounding(call, RoundingMode.FLOOR);
            default -> null;
        };
    }

    private static @Nullable Binding extraction(List<RexNode> operands) {
        BaseType source = BaseType.of(operands.get(1).getType());
        if ((source != BaseType.DATE && source != BaseType.TIMESTAMP)
                || !(Constants.literalValue(operands.get(0)) instanceof String unit)) {
            return null;
        }
        String method = source == BaseType.DATE ? "ofDate" : "ofTimestamp";
        return Binding.to(Extraction.class, method, 0, Field.of(unit), new Binding.Operand(1));
    }

    private static @Nullable Binding rounding(RexCall call, RoundingMode mode) {
        List<RexNode> operands = call.getOperands();
        RelDataType from = operands.get(0).getType();
        Object written = operands.size() == 1 ? Long.valueOf(0) : Constants.literalValue(operands.get(1));
        if (Layout.of(from) != Layout.LONG
                || !(written instanceof Long places)
                || from.getScale() - places > Layout.MAX_LONG_DIGITS
                || -places > from.getPrecision() - from.getScale()) {
            return null;
        }
        int kept = (int) Math.min(places, from.getScale());
        return Binding.to(
                Decimals.class,
                "roundUnscaled",
                1,
                mode,
                from.getScale() - kept,
                call.getType().getScale() - kept);
    }
}
