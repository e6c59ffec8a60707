package dev.tufa.functions.number;

import dev.tufa.functions.Errors;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.rex.BoxedValues;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Checked arithmetic and casts of DOUBLE PRECISION, and of REAL, which is held as a double. */
public final class Floats {
    private static final MathContext DOUBLE_DIGITS = new MathContext(15, RoundingMode.HALF_EVEN);
    private static final MathContext REAL_DIGITS = new MathContext(6, RoundingMode.HALF_EVEN);
    private static final long EXACT_LIMIT = 1L << 53;

    private static final long LOW_BITS = (1 << 11) - 1;

    private Floats() {}

    /** Refuses an infinite result of finite operands. */
    static double checked(double result, double a, double b) {
        if (Double.isInfinite(result) && Double.isFinite(a) && Double.isFinite(b)) {
            throw Errors.outOfRange("value out of range: overflow");
        }
        return result;
    }

    /** Also refuses a result of zero where no operand accounts for it. */
    static double checkedProduct(double result, double a, double b) {
        if (result == 0 && a != 0 && b != 0 && Double.isFinite(a) && Double.isFinite(b)) {
            throw Errors.outOfRange("value out of range: underflow");
        }
        return checked(result, a, b);
    }

    public static double add(double a, double b) {
        return checked(a + b, a, b);
    }

    public static double subtract(double a, double b) {
        return checked(a - b, a, b);
    }

    public static double multiply(double a, double b) {
        return checkedProduct(a * b, a, b);
    }

    public static double divide(double a, double b) {
        if (b == 0 && !Double.isNaN(a)) {
            throw Errors.divisionByZero();
        }
        return checkedProduct(a / b, a, b);
    }

    public static double negate(double value) {
        return -value;
    }

    public static double addReals(double a, double b) {
        return toReal(a + b);
    }

    public static double subtractReals(double a, double b) {
        return toReal(a - b);
    }

    public static double multiplyReals(double a, double b) {
        return toReal(a * b);
    }

    public static double divideReals(double a, double b) {
        return toReal(divide(a, b));
    }

    public static double toReal(double value) {
        return checkedProduct((float) value, value, value);
    }

    /** Rounds half to even, as PostgreSQL does for floats alone. */
    public static long toInteger(double value, int bits) {
        double rounded = Math.rint(value);
        if (!(rounded >= -0x1p63 && rounded < 0x1p63)) {
            throw Integers.overflow(bits);
        }
        return Integers.narrow((long) rounded, bits);
    }

    /** Keeps the digits that the float is sure of: 15, or 6 for a REAL. */
    public static BigDecimal toDecimal(double value, boolean real, int precision, int scale) {
        if (!Double.isFinite(value)) {
            throw Errors.unsupported("cannot convert " + NumberText.formatDouble(value) + " to numeric");
        }
        BigDecimal digits = new BigDecimal(value, real ? REAL_DIGITS : DOUBLE_DIGITS);
        return Decimals.fit(digits.stripTrailingZeros(), precision, scale);
    }

    public static double fromUnscaled(long unscaled, int scale) {
        if (scale == 0) {
            return (double) unscaled;
        }
        double divisor = (double) Decimals.powerOfTen(scale);
        if (unscaled < EXACT_LIMIT && unscaled > -EXACT_LIMIT) {
            return (double) unscaled / divisor;
        }
        // A double cannot hold the low bits, so they join the exact remainder and correct the quotient's last place.
        long high = unscaled & ~LOW_BITS;
        double quotient = (double) high / divisor;
        return quotient + (Math.fma(-quotient, divisor, (double) high) + (double) (unscaled & LOW_BITS)) / divisor;
    }

    public static double realFromUnscaled(long unscaled, int scale) {
        return scale == 0 ? (float) unscaled : realFromDecimal(BigDecimal.valueOf(unscaled, scale));
    }

    public static double fromDecimal(BigDecimal value) {
        int scale = value.scale();
        if (scale >= 0 && Math.max(scale, value.precision()) <= Layout.MAX_LONG_DIGITS) {
            return fromUnscaled(BoxedValues.unscaled(value), scale);
        }
        return checkedProduct(value.doubleValue(), value.signum(), 1);
    }

    public static double realFromDecimal(BigDecimal value) {
        return checkedProduct(value.floatValue(), value.signum(), 1);
    }
}
