package dev.tufa.functions.aggregate;

import dev.tufa.spi.rex.BoxedValues;
import java.math.BigDecimal;

/** An exact running total of numbers of one scale, held in a long until it outgrows one. */
final class Total {
    private final int scale;
    private long small;
    private BigDecimal large = BigDecimal.ZERO;

    /** The scale is negative for values that each have their own. */
    Total(int scale) {
        this.scale = scale;
    }

    void add(Object boxed) {
        if (boxed instanceof Long unscaled) {
            addUnscaled(unscaled);
        } else {
            addDecimal(BoxedValues.toDecimal(boxed, scale));
        }
    }

    void addUnscaled(long unscaled) {
        long sum = small + unscaled;
        if (((small ^ sum) & (unscaled ^ sum)) < 0) {
            addDecimal(BigDecimal.valueOf(unscaled, scale));
        } else {
            small = sum;
        }
    }

    void addDecimal(BigDecimal value) {
        large = large.add(value);
    }

    void merge(Total other) {
        addUnscaled(other.small);
        addDecimal(other.large);
    }

    BigDecimal value() {
        return scale < 0 ? large : BigDecimal.valueOf(small, scale).add(large);
    }
}
