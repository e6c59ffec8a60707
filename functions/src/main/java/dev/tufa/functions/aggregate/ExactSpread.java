package dev.tufa.functions.aggregate;

import dev.tufa.functions.number.DecimalMaths;
import dev.tufa.functions.number.Decimals;
import dev.tufa.spi.data.Numeric;
import dev.tufa.spi.rex.BoxedValues;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** The variance or standard deviation of integers or decimals, from exact sums of the values and of their squares. */
final class ExactSpread implements Accumulator {
    private final int scale;
    private final int lostDegrees;
    private final boolean root;
    private final Total values;
    private final Total squares;
    private long count;

    ExactSpread(int scale, int lostDegrees, boolean root) {
        this.scale = scale;
        this.lostDegrees = lostDegrees;
        this.root = root;
        values = new Total(scale);
        squares = new Total(scale < 0 ? scale : 2 * scale);
    }

    @Override
    public void add(@Nullable Object[] arguments) {
        Object value = arguments[0];
        if (value == null) {
            return;
        }
        count++;
        values.add(value);
        if (value instanceof Long unscaled && unscaled == unscaled.intValue()) {
            squares.addUnscaled(unscaled * unscaled);
        } else {
            squares.addDecimal(BoxedValues.toDecimal(value, scale).pow(2));
        }
    }

    @Override
    public void merge(Accumulator other) {
        ExactSpread that = (ExactSpread) other;
        count += that.count;
        values.merge(that.values);
        squares.merge(that.squares);
    }

    @Override
    public @Nullable Object result() {
        if (count <= lostDegrees) {
            return null;
        }
        BigDecimal rows = BigDecimal.valueOf(count);
        BigDecimal dividend =
                squares.value().multiply(rows).subtract(values.value().pow(2));
        if (dividend.signum() == 0) {
            return new Numeric(BigDecimal.ZERO);
        }
        BigDecimal divisor = rows.multiply(BigDecimal.valueOf(count - lostDegrees));
        int decimals = Decimals.freeQuotientScale(dividend, divisor);
        BigDecimal variance = dividend.divide(divisor, decimals, RoundingMode.HALF_UP);
        return new Numeric(Decimals.free(root ? DecimalMaths.squareRoot(variance, decimals) : variance));
    }
}
