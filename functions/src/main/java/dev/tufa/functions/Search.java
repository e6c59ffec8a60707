package dev.tufa.functions;

import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import dev.tufa.spi.Evaluator.RowFunction;
import dev.tufa.spi.rex.BoxedValues;
import dev.tufa.spi.rex.Literals;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.util.Sarg;
import org.jspecify.annotations.Nullable;

/** Interprets SEARCH: a binary search of a list of points, or of its complement, or a walk through a few ranges. */
final class Search implements RowFunction {
    private record Bounds(
            @Nullable Object low,
            boolean lowClosed,
            @Nullable Object high,
            boolean highClosed) {}

    private final RowFunction operand;
    private final Comparator<Object> order;
    private final List<Object> points = new ArrayList<>();
    private final List<Bounds> ranges = new ArrayList<>();
    private final boolean negated;
    private final @Nullable Long forNull;

    Search(RowFunction operand, RexCall call) {
        this.operand = operand;
        RelDataType type = call.getOperands().get(0).getType();
        order = BoxedValues.comparator(type);
        Sarg<?> sarg = Objects.requireNonNull(((RexLiteral) call.getOperands().get(1)).getValueAs(Sarg.class));
        forNull = switch (sarg.nullAs) {
            case TRUE -> Interpreter.TRUE;
            case FALSE -> Interpreter.FALSE;
            case UNKNOWN -> null;
        };
        negated = sarg.isComplementedPoints();
        for (Range<?> range : (negated ? sarg.rangeSet.complement() : sarg.rangeSet).asRanges()) {
            Object low = range.hasLowerBound() ? Literals.unwrap(range.lowerEndpoint(), type) : null;
            Object high = range.hasUpperBound() ? Literals.unwrap(range.upperEndpoint(), type) : null;
            if (low != null && low.equals(high)) {
                points.add(low);
            } else {
                ranges.add(new Bounds(
                        low,
                        low != null && range.lowerBoundType() == BoundType.CLOSED,
                        high,
                        high != null && range.upperBoundType() == BoundType.CLOSED));
            }
        }
        points.sort(order);
    }

    @Override
    public @Nullable Object apply(@Nullable Object[] row) {
        Object value = operand.apply(row);
        return value == null ? forNull : Interpreter.box(contains(value) != negated);
    }

    private boolean contains(Object value) {
        for (Bounds range : ranges) {
            if ((range.low() == null || order.compare(value, range.low()) >= (range.lowClosed() ? 0 : 1))
                    && (range.high() == null || order.compare(range.high(), value) >= (range.highClosed() ? 0 : 1))) {
                return true;
            }
        }
        return Collections.binarySearch(points, value, order) >= 0;
    }
}
