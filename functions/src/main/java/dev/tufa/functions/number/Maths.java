package dev.tufa.functions.number;

import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.util.concurrent.ThreadLocalRandom;

/** Rounding, roots, powers and logarithms of floats. */
public final class Maths {
    public static final String SIGNATURES = """
            abs,@(float4) float4 safe
            abs,@(float8) float8 safe
            sign(float8) float8 safe
            round(float8) float8 safe
            trunc(float8) float8 safe
            ceil,ceiling(float8) float8 safe
            floor(float8) float8 safe
            sqrt,|/(float8) float8
            cbrt,||/(float8) float8 safe
            exp(float8) float8
            ln(float8) float8
            log10,log(float8) float8
            power,pow,^(float8, float8) float8
            random() float8 safe volatile
            width_bucket(float8, float8, float8, int4) int4
            """;

    private Maths() {}

    public static double abs(double value) {
        return Math.abs(value);
    }

    public static double sign(double value) {
        return value > 0 ? 1 : value < 0 ? -1 : 0;
    }

    public static double round(double value) {
        return Math.rint(value);
    }

    public static double trunc(double value) {
        return value < 0 ? Math.ceil(value) : Math.floor(value);
    }

    public static double ceil(double value) {
        return Math.ceil(value);
    }

    public static double floor(double value) {
        return Math.floor(value);
    }

    public static double sqrt(double value) {
        checkRoot(value);
        return Math.sqrt(value);
    }

    static void checkRoot(double sign) {
        if (sign < 0) {
            throw new TufaException(
                    SqlState.INVALID_ARGUMENT_FOR_POWER, "cannot take square root of a negative number");
        }
    }

    public static double cbrt(double value) {
        return Math.cbrt(value);
    }

    public static double exp(double value) {
        return Floats.checkedProduct(Math.exp(value), value, 1);
    }

    public static double ln(double value) {
        checkLogarithm(value);
        return Math.log(value);
    }

    public static double log10(double value) {
        checkLogarithm(value);
        return Math.log10(value);
    }

    static void checkLogarithm(double sign) {
        if (sign <= 0) {
            throw new TufaException(
                    SqlState.INVALID_ARGUMENT_FOR_LOGARITHM,
                    "cannot take logarithm of " + (sign == 0 ? "zero" : "a negative number"));
        }
    }

    public static double power(double base, double exponent) {
        if (base == 1 || (base == -1 && Double.isInfinite(exponent))) {
            return 1;
        }
        checkPower(base, exponent, Double.isNaN(exponent) || exponent == Math.floor(exponent));
        return Floats.checkedProduct(Math.pow(base, exponent), base, exponent);
    }

    static void checkPower(double baseSign, double exponentSign, boolean wholeExponent) {
        if (baseSign == 0 && exponentSign < 0) {
            throw new TufaException(
                    SqlState.INVALID_ARGUMENT_FOR_POWER, "zero raised to a negative power is undefined");
        }
        if (baseSign < 0 && !wholeExponent) {
            throw new TufaException(
                    SqlState.INVALID_ARGUMENT_FOR_POWER,
                    "a negative number raised to a non-integer power yields a complex result");
        }
    }

    public static double random() {
        return ThreadLocalRandom.current().nextDouble();
    }

    public static long widthBucket(double value, double from, double to, long buckets) {
        if (Double.isNaN(value) || !Double.isFinite(from) || !Double.isFinite(to)) {
            throw invalidBuckets("operand cannot be NaN, and the bounds must be finite");
        }
        checkBuckets(buckets, from == to);
        return bucket(Math.floor((double) buckets * ((value - from) / (to - from))), buckets);
    }

    /** The number, from 1, of the bucket so many whole buckets along, or of the overflow bucket on that side. */
    static long bucket(double along, long buckets) {
        return Integers.narrow((long) Math.max(-1, Math.min(along, (double) buckets)) + 1, Integer.SIZE);
    }

    static void checkBuckets(long buckets, boolean emptyRange) {
        if (buckets <= 0 || emptyRange) {
            throw invalidBuckets(
                    buckets <= 0 ? "count must be greater than zero" : "lower bound cannot equal upper bound");
        }
    }

    private static TufaException invalidBuckets(String reason) {
        return new TufaException(SqlState.INVALID_ARGUMENT_FOR_WIDTH_BUCKET, reason);
    }
}
