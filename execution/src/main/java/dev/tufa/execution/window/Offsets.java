package dev.tufa.execution.window;

import dev.tufa.execution.runtime.ConstantValues;
import dev.tufa.functions.BaseType;
import dev.tufa.functions.RunContext;
import dev.tufa.functions.time.DateArithmetic;
import dev.tufa.functions.time.DateCasts;
import dev.tufa.functions.time.Interval;
import dev.tufa.functions.time.Intervals;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import dev.tufa.spi.rex.BoxedValues;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexWindowBound;

/** Reads a frame's {@code n PRECEDING} and {@code n FOLLOWING}: as a count, or for RANGE as a distance in the order key. */
record Offsets(Window.Group window, WindowEvaluator rows) {

    /** An order key's type and values. */
    private record Key(RelDataType type, Vector values) {}

    /** For a row, how each other row's key compares with this row's key moved by the offset. */
    private interface Target {
        IntUnaryOperator from(int row);
    }

    /** Negative for PRECEDING. */
    long count(RexWindowBound bound) {
        long count = Math.min((Long) value(bound), Integer.MAX_VALUE);
        requireNotNegative(count < 0);
        return bound.isPreceding() ? -count : count;
    }

    Frames.Edge byValue(RexWindowBound bound, boolean past, Peers peers) {
        RelFieldCollation order = window.orderKeys.getFieldCollations().get(0);
        Key key = new Key(rows.types().get(order.getFieldIndex()), rows.column(order.getFieldIndex()));
        boolean descending = order.getDirection().isDescending();
        Target target = target(key, bound, bound.isPreceding() != descending);
        return (row, start, end) -> {
            if (key.values().isNull(row)) {
                return past ? peers.afterLastPeer(row) : peers.firstPeer(row);
            }
            if (row % Batch.MAX_ROWS == 0) {
                rows.context().checkCancelled();
            }
            IntUnaryOperator compare = target.from(row);
            return Peers.firstWhere(
                    key.values().isNull(start) ? peers.afterLastPeer(start) : start,
                    key.values().isNull(end - 1) ? peers.firstPeer(end - 1) : end,
                    other -> (descending ? -1 : 1) * Integer.signum(compare.applyAsInt(other)) >= (past ? 1 : 0));
        };
    }

    private Target target(Key key, RexWindowBound bound, boolean down) {
        Object offset = value(bound);
        if (offset instanceof Interval interval) {
            requireNotNegative(interval.compareTo(Interval.ZERO) < 0);
            return inTime(key, down ? Intervals.negate(interval) : interval);
        }
        if (offset instanceof Double distance) {
            requireNotNegative(!(distance >= 0));
            return inFloats(key.values().doubles, down ? -distance : distance);
        }
        BigDecimal distance = BoxedValues.toDecimal(
                offset, Objects.requireNonNull(bound.getOffset()).getType().getScale());
        requireNotNegative(distance.signum() < 0);
        return inExactNumbers(key, down ? distance.negate() : distance);
    }

    private static Target inFloats(double[] values, double distance) {
        return row -> {
            // An infinite distance reaches the far end even from the opposite infinity.
            double target =
                    Double.isInfinite(distance) && !Double.isNaN(values[row]) ? distance : values[row] + distance;
            return other -> BoxedValues.compareDoubles(values[other], target);
        };
    }

    private static Target inExactNumbers(Key key, BigDecimal distance) {
        int scale = key.type().getScale();
        Vector values = key.values();
        if (values.layout == Layout.LONG
                && distance.scale() <= scale
                && BoxedValues.fromDecimal(distance, scale) instanceof Long unscaled) {
            return row -> {
                long target = values.longs[row] + unscaled;
                boolean overflow = ((values.longs[row] ^ target) & (unscaled ^ target)) < 0;
                return other -> overflow ? -Long.signum(unscaled) : Long.compare(values.longs[other], target);
            };
        }
        IntFunction<BigDecimal> decimal = row -> BoxedValues.toDecimal(Objects.requireNonNull(values.get(row)), scale);
        return row -> {
            BigDecimal target = decimal.apply(row).add(distance);
            return other -> decimal.apply(other).compareTo(target);
        };
    }

    private Target inTime(Key key, Interval distance) {
        BaseType type = BaseType.of(key.type());
        if (type == BaseType.INTERVAL) {
            IntFunction<Interval> interval =
                    row -> (Interval) Objects.requireNonNull(key.values().object(row));
            return row -> {
                Interval target = Intervals.add(interval.apply(row), distance);
                return other -> interval.apply(other).compareTo(target);
            };
        }
        long[] values = key.values().longs;
        RunContext context = rows.context().options().context();
        long unit = type == BaseType.DATE ? DateCasts.dateToTimestamp(1) : 1;
        return row -> {
            long target = switch (type) {
                case TIME -> values[row] + distance.micros();
                case TIMESTAMPTZ -> DateArithmetic.addInZone(values[row], distance, context);
                default -> DateArithmetic.add(values[row] * unit, distance);
            };
            return other -> Long.compare(values[other] * unit, target);
        };
    }

    private Object value(RexWindowBound bound) {
        Object value = ConstantValues.evaluate(Objects.requireNonNull(bound.getOffset()), rows.context());
        if (value == null) {
            throw new TufaException(SqlState.NULL_VALUE_NOT_ALLOWED, "frame offset must not be null");
        }
        return value;
    }

    private static void requireNotNegative(boolean negative) {
        if (negative) {
            throw new TufaException(SqlState.INVALID_PRECEDING_OR_FOLLOWING_SIZE, "frame offset must not be negative");
        }
    }
}
