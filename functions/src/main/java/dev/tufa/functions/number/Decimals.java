package dev.tufa.functions.number;

import static dev.tufa.functions.number.DecimalTypes.MAX_DIGITS;

import com.google.common.math.LongMath;
import dev.tufa.functions.Errors;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.rex.BoxedValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * Exact arithmetic and casts. All rounding is half away from zero. A precision and scale are those of the result's type,
 * and are negative for DECIMAL with none declared.
 */
public final class Decimals {
    public static final String SIGNATURES = """
            abs,@(numeric) same safe
            sign(numeric) rounded safe
            round(numeric) rounded safe
            round(numeric, int4) rounded safe
            trunc(numeric) rounded safe
            trunc(numeric, int4) rounded safe
            ceil,ceiling(numeric) rounded safe
            floor(numeric) rounded safe
            div(numeric, numeric) numeric
            scale(numeric) int4 safe
            min_scale(numeric) int4 safe
            trim_scale(numeric) numeric safe
            """;

    /** Where a value that has no declared scale is cut off, however few significant digits it has. */
    static final int MAX_FREE_SCALE = 1000;

    static final int LEAST_SIGNIFICANT_DIGITS = 16;
    private static final MathContext ALL_DIGITS = new MathContext(MAX_DIGITS, RoundingMode.HALF_UP);
    private static final long[] POWERS_OF_TEN = new long[Layout.MAX_LONG_DIGITS + 1];

    static {
        POWERS_OF_TEN[0] = 1;
        for (int i = 1; i < POWERS_OF_TEN.length; i++) {
            POWERS_OF_TEN[i] = POWERS_OF_TEN[i - 1] * 10;
        }
    }

    private Decimals() {}

    /** For exponents up to 18. */
    public static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    /** Rounds a value to a type's scale, and refuses it if its whole part does not fit. */
    public static BigDecimal fit(BigDecimal value, int precision, int scale) {
        if (scale < 0) {
            return free(value);
        }
        BigDecimal rounded = value.setScale(scale, RoundingMode.HALF_UP);
        if (rounded.precision() > precision) {
            throw overflow(precision, scale);
        }
        return rounded;
    }

    /** A value of DECIMAL with no declared precision: its fraction is rounded to keep 38 significant digits. */
    public static BigDecimal free(BigDecimal value) {
        BigDecimal rounded = value.precision() > MAX_DIGITS ? value.round(ALL_DIGITS) : value;
        if (rounded.signum() != 0 && wholeDigits(rounded) > MAX_DIGITS) {
            throw overflow(MAX_DIGITS, 0);
        }
        return rounded.setScale(Math.max(0, Math.min(rounded.scale(), MAX_FREE_SCALE)), RoundingMode.HALF_UP);
    }

    static int wholeDigits(BigDecimal value) {
        return value.precision() - value.scale();
    }

    static TufaException overflow(int precision, int scale) {
        return Errors.outOfRange("numeric field overflow: a value with precision " + precision + " and scale " + scale
                + " must round to less than 10^" + (precision - scale));
    }

    public static BigDecimal add(BigDecimal a, BigDecimal b, int precision, int scale) {
        return fit(a.add(b), precision, scale);
    }

    public static BigDecimal subtract(BigDecimal a, BigDecimal b, int precision, int scale) {
        return fit(a.subtract(b), precision, scale);
    }

    public static BigDecimal multiply(BigDecimal a, BigDecimal b, int precision, int scale) {
        return fit(a.multiply(b), precision, scale);
    }

    public static BigDecimal divide(BigDecimal a, BigDecimal b, int precision, int scale) {
        if (b.signum() == 0) {
            throw Errors.divisionByZero();
        }
        BigDecimal quotient = a.divide(b, scale < 0 ? freeQuotientScale(a, b) : scale, RoundingMode.HALF_UP);
        return fit(quotient.precision() > MAX_DIGITS ? a.divide(b, ALL_DIGITS) : quotient, precision, scale);
    }

    /** PostgreSQL's choice, which counts in groups of four digits to reach sixteen significant ones; twelve at least. */
    public static int freeQuotientScale(BigDecimal a, BigDecimal b) {
        int weight = weight(a) - weight(b) - (leadingGroup(a) <= leadingGroup(b) ? 1 : 0);
        int scale = Math.max(LEAST_SIGNIFICANT_DIGITS - 4 * weight, Math.max(a.scale(), b.scale()));
        return Math.min(Math.max(scale, DecimalTypes.QUOTIENT_SCALE), MAX_FREE_SCALE);
    }

    /** The power of 10,000 of a value's first digit. */
    static int weight(BigDecimal value) {
        return value.signum() == 0 ? 0 : Math.floorDiv(wholeDigits(value) - 1, 4);
    }

    private static int leadingGroup(BigDecimal value) {
        int following = value.scale() + 4 * weight(value);
        if (value.precision() <= Layout.MAX_LONG_DIGITS && following >= 0 && following <= Layout.MAX_LONG_DIGITS) {
            return (int) (Math.abs(BoxedValues.unscaled(value)) / POWERS_OF_TEN[following]);
        }
        return value.abs().scaleByPowerOfTen(-4 * weight(value)).intValue();
    }

    public static BigDecimal remainder(BigDecimal a, BigDecimal b, int precision, int scale) {
        return fit(a.subtract(wholeQuotient(a, b).multiply(b)), precision, scale);
    }

    public static BigDecimal div(BigDecimal a, BigDecimal b) {
        return free(wholeQuotient(a, b));
    }

    private static BigDecimal wholeQuotient(BigDecimal a, BigDecimal b) {
        if (b.signum() == 0) {
            throw Errors.divisionByZero();
        }
        return a.divide(b, 0, RoundingMode.DOWN);
    }

    public static BigDecimal negate(BigDecimal value) {
        return value.negate();
    }

    /** The boxed average of {@code count} values, at least one, whose unscaled sum is given. */
    public static Object average(long sum, long count, int sumScale, int resultScale) {
        int shift = resultScale - sumScale;
        if (shift <= Layout.MAX_LONG_DIGITS) {
            long factor = POWERS_OF_TEN[shift];
            long whole = sum / count;
            long limit = Long.MAX_VALUE / factor - 1;
            if (whole < limit && whole > -limit && count < limit) {
                return whole * factor + roundedQuotient(sum % count * factor, count);
            }
        }
        return average(BigInteger.valueOf(sum), count, sumScale, resultScale);
    }

    public static Object average(BigInteger sum, long count, int sumScale, int resultScale) {
        BigDecimal average = divide(
                new BigDecimal(sum, sumScale), BigDecimal.valueOf(count), DecimalTypes.MAX_DERIVED_DIGITS, resultScale);
        return BoxedValues.fromDecimal(average, resultScale);
    }

    /** Divides by a positive number, rounding half away from zero. */
    public static long roundedQuotient(long dividend, long divisor) {
        long remainder = Math.abs(dividend % divisor);
        return dividend / divisor + (remainder >= divisor - remainder ? Long.signum(dividend) : 0);
    }

    /** Casts an integer, or a decimal of up to 18 digits, to a decimal of up to 18 digits; both are unscaled. */
    public static long rescale(long unscaled, int fromScale, int precision, int scale) {
        int shift = Math.max(scale - fromScale, 0);
        long rounded = scale < fromScale ? roundedQuotient(unscaled, POWERS_OF_TEN[fromScale - scale]) : unscaled;
        long limit = POWERS_OF_TEN[precision - shift];
        if (rounded >= limit || rounded <= -limit) {
            throw overflow(precision, scale);
        }
        return rounded * POWERS_OF_TEN[shift];
    }

    /** Casts an integer, or an unscaled decimal of up to 18 digits, to any decimal. */
    public static BigDecimal widen(long unscaled, int fromScale, int precision, int scale) {
        return fit(BigDecimal.valueOf(unscaled, fromScale), precision, scale);
    }

    /** Drops so many digits of an unscaled value, then appends so many zeros. The result must fit. */
    public static long roundUnscaled(long unscaled, RoundingMode mode, int dropped, int zeros) {
        long divisor = POWERS_OF_TEN[dropped];
        long kept = mode == RoundingMode.HALF_UP
                ? roundedQuotient(unscaled, divisor)
                : LongMath.divide(unscaled, divisor, mode);
        return kept * POWERS_OF_TEN[zeros];
    }

    public static long unscaledToInteger(long unscaled, int scale, int bits) {
        return Integers.narrow(roundedQuotient(unscaled, POWERS_OF_TEN[scale]), bits);
    }

    public static long toInteger(BigDecimal value, int bits) {
        BigInteger whole = round(value).toBigInteger();
        if (whole.bitLength() >= bits) {
            throw Integers.overflow(bits);
        }
        return whole.longValue();
    }

    public static BigDecimal abs(BigDecimal value) {
        return value.abs();
    }

    public static BigDecimal sign(BigDecimal value) {
        return BigDecimal.valueOf(value.signum());
    }

    public static BigDecimal round(BigDecimal value) {
        return round(value, 0);
    }

    public static BigDecimal round(BigDecimal value, long places) {
        return value.setScale(clamp(places), RoundingMode.HALF_UP);
    }

    public static BigDecimal trunc(BigDecimal value) {
        return trunc(value, 0);
    }

    public static BigDecimal trunc(BigDecimal value, long places) {
        return value.setScale(clamp(places), RoundingMode.DOWN);
    }

    private static int clamp(long places) {
        return (int) Math.max(-MAX_FREE_SCALE, Math.min(places, MAX_FREE_SCALE));
    }

    public static BigDecimal ceil(BigDecimal value) {
        return value.setScale(0, RoundingMode.CEILING);
    }

    public static BigDecimal floor(BigDecimal value) {
        return value.setScale(0, RoundingMode.FLOOR);
    }

    public static long scale(BigDecimal value) {
        return Math.max(value.scale(), 0);
    }

    public static long minScale(BigDecimal value) {
        return scale(trimScale(value));
    }

    public static BigDecimal trimScale(BigDecimal value) {
        return value.stripTrailingZeros();
    }
}
