package dev.tufa.functions.number;

import static dev.tufa.functions.number.DecimalTypes.MAX_DIGITS;
import static dev.tufa.functions.number.Decimals.LEAST_SIGNIFICANT_DIGITS;
import static java.math.BigDecimal.ONE;

import com.google.common.math.BigIntegerMath;
import dev.tufa.functions.Errors;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.rex.BoxedValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;

/** Roots, powers and logarithms of decimals: sixteen significant digits or more, and no fewer decimals than an argument. */
public final class DecimalMaths {
    public static final String SIGNATURES = """
            sqrt(numeric) numeric
            exp(numeric) numeric
            ln(numeric) numeric
            log10,log(numeric) numeric
            log(numeric, numeric) numeric
            power,pow,^(numeric, numeric) numeric
            gcd(numeric, numeric) numeric safe
            lcm(numeric, numeric) numeric
            factorial(int8) numeric
            width_bucket(numeric, numeric, numeric, int4) int4
            """;

    private static final MathContext WORKING = new MathContext(MAX_DIGITS + 12);
    private static final BigDecimal TWO = BigDecimal.valueOf(2);
    private static final BigDecimal LN_2 = lnNearOne(TWO);
    private static final BigDecimal LN_10 = logarithm(BigDecimal.TEN, 0);
    private static final double LOG10_E = 0.4342944819032518;
    private static final int MAX_WHOLE_EXPONENT_DIGITS = 9;

    private DecimalMaths() {}

    public static BigDecimal sqrt(BigDecimal value) {
        Maths.checkRoot(value.signum());
        int rootDigits = value.signum() == 0 ? 1 : 2 * Decimals.weight(value) + 1;
        return Decimals.free(squareRoot(value, scaleFor(rootDigits, value, value)));
    }

    /** The root of a value that is not negative, rounded to so many decimals. */
    public static BigDecimal squareRoot(BigDecimal value, int scale) {
        int shift = 2 * scale - value.scale();
        if (value.signum() > 0
                && value.precision() <= Layout.MAX_LONG_DIGITS
                && shift >= 0
                && shift <= Layout.MAX_LONG_DIGITS) {
            return BigDecimal.valueOf(rootOfProduct(BoxedValues.unscaled(value), Decimals.powerOfTen(shift)), scale);
        }
        // The whole root of four times the value tells which half of the last place the root lies in.
        BigInteger twice = BigIntegerMath.sqrt(
                value.scaleByPowerOfTen(2 * scale)
                        .multiply(BigDecimal.valueOf(4))
                        .toBigInteger(),
                RoundingMode.FLOOR);
        return new BigDecimal(twice.add(BigInteger.ONE).shiftRight(1), scale);
    }

    /** The whole number nearest to the root of {@code a * b}: a double's guess, corrected by the exact 128-bit remainder. */
    private static long rootOfProduct(long a, long b) {
        long root = (long) Math.sqrt((double) a * (double) b);
        long low = a * b - root * root;
        long borrow = Long.compareUnsigned(a * b, root * root) < 0 ? 1 : 0;
        long high = Math.multiplyHigh(a, b) - Math.multiplyHigh(root, root) - borrow + (low >>> (Long.SIZE - 1));
        root += Math.round(((double) high * 0x1p64 + (double) low) / (2.0 * (double) root));
        // The root is now off by one at most, so the remainder fits a long.
        long remainder = a * b - root * root;
        return remainder > root ? root + 1 : remainder <= -root ? root - 1 : root;
    }

    public static BigDecimal exp(BigDecimal value) {
        return finish(exponential(value), (int) (value.doubleValue() * LOG10_E), value, value);
    }

    public static BigDecimal ln(BigDecimal value) {
        BigDecimal result = logarithm(value);
        return finish(result, logarithmDigits(value, result), value, value);
    }

    public static BigDecimal log10(BigDecimal value) {
        return log(BigDecimal.TEN, value);
    }

    public static BigDecimal log(BigDecimal base, BigDecimal value) {
        BigDecimal divisor = logarithm(base);
        BigDecimal dividend = logarithm(value);
        if (divisor.signum() == 0) {
            throw Errors.divisionByZero();
        }
        int digits = logarithmDigits(value, dividend) - logarithmDigits(base, divisor);
        return finish(dividend.divide(divisor, WORKING), digits, base, value);
    }

    /** The power of ten of a logarithm's first digit, as PostgreSQL estimates it. */
    private static int logarithmDigits(BigDecimal value, BigDecimal logarithm) {
        BigDecimal distance = value.subtract(ONE).abs();
        if (distance.doubleValue() <= 0.1) {
            return distance.signum() == 0 ? 0 : Decimals.wholeDigits(distance) - 1;
        }
        return (int) Math.log10(Math.abs(logarithm.doubleValue()));
    }

    public static BigDecimal power(BigDecimal base, BigDecimal exponent) {
        boolean whole = exponent.stripTrailingZeros().scale() <= 0;
        Maths.checkPower(base.signum(), exponent.signum(), whole);
        if (base.signum() == 0 || exponent.signum() == 0) {
            return finish(exponent.signum() == 0 ? ONE : base, 0, base, base);
        }
        double digits = Math.log10(Math.abs(base.doubleValue())) * exponent.doubleValue();
        if (whole
                && Decimals.wholeDigits(exponent) <= MAX_WHOLE_EXPONENT_DIGITS
                && Math.abs(digits) < Decimals.MAX_FREE_SCALE) {
            return finish(base.pow(exponent.intValue(), WORKING), 0, base, base);
        }
        BigDecimal size = exponential(logarithm(base.abs()).multiply(exponent));
        boolean negative = base.signum() < 0 && exponent.toBigInteger().testBit(0);
        return finish(negative ? size.negate() : size, (int) digits, base, exponent);
    }

    private static BigDecimal finish(BigDecimal result, int digits, BigDecimal a, BigDecimal b) {
        return Decimals.free(result.setScale(scaleFor(digits, a, b), RoundingMode.HALF_UP));
    }

    private static int scaleFor(int digits, BigDecimal a, BigDecimal b) {
        long scale = Math.max((long) LEAST_SIGNIFICANT_DIGITS - digits, Math.max(a.scale(), b.scale()));
        return (int) Math.max(0, Math.min(scale, Decimals.MAX_FREE_SCALE));
    }

    /** Takes whole powers of two out of the exponent, and sums the series for what is left. */
    private static BigDecimal exponential(BigDecimal exponent) {
        double digits = exponent.doubleValue() * LOG10_E;
        if (digits > MAX_DIGITS) {
            throw Decimals.overflow(MAX_DIGITS, 0);
        }
        if (digits < -Decimals.MAX_FREE_SCALE - 1) {
            return BigDecimal.ZERO;
        }
        int twos = (int) Math.round(exponent.doubleValue() / Math.log(2));
        BigDecimal rest = exponent.subtract(LN_2.multiply(BigDecimal.valueOf(twos)), WORKING);
        BigDecimal sum = ONE;
        BigDecimal term = ONE;
        for (int n = 1; !isNegligible(term, sum); n++) {
            term = term.multiply(rest).divide(BigDecimal.valueOf(n), WORKING);
            sum = sum.add(term, WORKING);
        }
        return sum.multiply(TWO.pow(twos, WORKING), WORKING);
    }

    private static BigDecimal logarithm(BigDecimal value) {
        Maths.checkLogarithm(value.signum());
        int tens = Decimals.wholeDigits(value);
        return logarithm(value, Math.abs(tens) > 1 ? tens : 0);
    }

    /** Takes out so many powers of ten, then powers of two, to leave a number near one. */
    private static BigDecimal logarithm(BigDecimal value, int tens) {
        BigDecimal rest = value.scaleByPowerOfTen(-tens);
        int twos = (int) Math.round(Math.log(rest.doubleValue()) / Math.log(2));
        BigDecimal sum = lnNearOne(rest.multiply(TWO.pow(-twos, WORKING))).add(LN_2.multiply(BigDecimal.valueOf(twos)));
        return tens == 0 ? sum : sum.add(LN_10.multiply(BigDecimal.valueOf(tens)), WORKING);
    }

    /** Twice the inverse hyperbolic tangent of (x - 1) / (x + 1). */
    private static BigDecimal lnNearOne(BigDecimal value) {
        BigDecimal power = value.subtract(ONE).divide(value.add(ONE), WORKING);
        BigDecimal square = power.multiply(power, WORKING);
        BigDecimal sum = power;
        for (int n = 3; !isNegligible(power, sum); n += 2) {
            power = power.multiply(square, WORKING);
            sum = sum.add(power.divide(BigDecimal.valueOf(n), WORKING), WORKING);
        }
        return sum.multiply(TWO);
    }

    private static boolean isNegligible(BigDecimal term, BigDecimal sum) {
        return term.signum() == 0 || Decimals.wholeDigits(term) < Decimals.wholeDigits(sum) - WORKING.getPrecision();
    }

    public static BigDecimal gcd(BigDecimal a, BigDecimal b) {
        int scale = Math.max(a.scale(), b.scale());
        return new BigDecimal(
                a.scaleByPowerOfTen(scale)
                        .toBigInteger()
                        .gcd(b.scaleByPowerOfTen(scale).toBigInteger()),
                scale);
    }

    public static BigDecimal lcm(BigDecimal a, BigDecimal b) {
        BigDecimal divisor = gcd(a, b);
        return divisor.signum() == 0
                ? divisor
                : Decimals.free(a.multiply(b).abs().divide(divisor, divisor.scale(), RoundingMode.UNNECESSARY));
    }

    public static BigDecimal factorial(long n) {
        if (n < 0) {
            throw Errors.outOfRange("factorial of a negative number is undefined");
        }
        BigDecimal product = ONE;
        for (long factor = 2; factor <= n; factor++) {
            product = Decimals.free(product.multiply(BigDecimal.valueOf(factor)));
        }
        return product;
    }

    public static long widthBucket(BigDecimal value, BigDecimal from, BigDecimal to, long buckets) {
        Maths.checkBuckets(buckets, from.compareTo(to) == 0);
        BigDecimal along = value.subtract(from)
                .multiply(BigDecimal.valueOf(buckets))
                .divide(to.subtract(from), 0, RoundingMode.FLOOR);
        return Maths.bucket(along.doubleValue(), buckets);
    }
}
