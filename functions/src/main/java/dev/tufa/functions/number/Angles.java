package dev.tufa.functions.number;

import dev.tufa.functions.Errors;

/** Trigonometric and hyperbolic functions. Those in degrees are exact at the angles with simple ratios. */
public final class Angles {
    public static final String SIGNATURES = """
            pi() float8 safe
            degrees(float8) float8
            radians(float8) float8 safe
            sin(float8) float8
            cos(float8) float8
            tan(float8) float8
            cot(float8) float8
            asin(float8) float8
            acos(float8) float8
            atan(float8) float8 safe
            atan2(float8, float8) float8 safe
            sind(float8) float8
            cosd(float8) float8
            tand(float8) float8
            cotd(float8) float8
            asind(float8) float8
            acosd(float8) float8
            atand(float8) float8 safe
            atan2d(float8, float8) float8 safe
            sinh(float8) float8 safe
            cosh(float8) float8 safe
            tanh(float8) float8 safe
            asinh(float8) float8 safe
            acosh(float8) float8
            atanh(float8) float8
            """;

    private static final double RADIANS_PER_DEGREE = Math.PI / 180;

    /** From here on, adding one to a square changes nothing. */
    private static final double HUGE = 0x1p28;

    private Angles() {}

    public static double pi() {
        return Math.PI;
    }

    public static double degrees(double radians) {
        return Floats.divide(radians, RADIANS_PER_DEGREE);
    }

    public static double radians(double degrees) {
        return degrees * RADIANS_PER_DEGREE;
    }

    /** Refuses an argument outside a function's domain, which shows as a result of NaN. */
    private static double defined(double result, double argument) {
        if (Double.isNaN(result) && !Double.isNaN(argument)) {
            throw Errors.outOfRange("input is out of range");
        }
        return result;
    }

    public static double sin(double angle) {
        return defined(Math.sin(angle), angle);
    }

    public static double cos(double angle) {
        return defined(Math.cos(angle), angle);
    }

    public static double tan(double angle) {
        return defined(Math.tan(angle), angle);
    }

    public static double cot(double angle) {
        return 1 / tan(angle);
    }

    public static double asin(double ratio) {
        return defined(Math.asin(ratio), ratio);
    }

    public static double acos(double ratio) {
        return defined(Math.acos(ratio), ratio);
    }

    public static double atan(double ratio) {
        return Math.atan(ratio);
    }

    public static double atan2(double y, double x) {
        return Math.atan2(y, x);
    }

    public static double sind(double degrees) {
        double angle = defined(Math.IEEEremainder(degrees, 360), degrees);
        double acute = Math.abs(angle) > 90 ? 180 - Math.abs(angle) : Math.abs(angle);
        return acute == 0 ? 0 : Math.copySign(acute == 30 ? 0.5 : Math.sin(radians(acute)), angle);
    }

    public static double cosd(double degrees) {
        return sind(90 - defined(Math.IEEEremainder(degrees, 360), degrees));
    }

    public static double tand(double degrees) {
        return sind(degrees) / cosd(degrees) + 0.0;
    }

    public static double cotd(double degrees) {
        return cosd(degrees) / sind(degrees) + 0.0;
    }

    public static double asind(double ratio) {
        return Math.abs(ratio) == 0.5 ? 60 * ratio : degrees(asin(ratio));
    }

    public static double acosd(double ratio) {
        return Math.abs(ratio) == 0.5 ? 90 - 60 * ratio : degrees(acos(ratio));
    }

    public static double atand(double ratio) {
        return degrees(atan(ratio));
    }

    public static double atan2d(double y, double x) {
        return degrees(atan2(y, x));
    }

    public static double sinh(double value) {
        return Math.sinh(value);
    }

    public static double cosh(double value) {
        return Math.cosh(value);
    }

    public static double tanh(double value) {
        return Math.tanh(value);
    }

    public static double asinh(double value) {
        double x = Math.abs(value);
        return Math.copySign(
                x > HUGE ? Math.log(x) + Math.log(2) : Math.log1p(x + x * x / (1 + Math.sqrt(1 + x * x))), value);
    }

    public static double acosh(double value) {
        double x = value - 1;
        return value > HUGE ? asinh(value) : defined(Math.log1p(x + Math.sqrt(x) * Math.sqrt(x + 2)), value);
    }

    public static double atanh(double value) {
        return defined((Math.log1p(value) - Math.log1p(-value)) / 2, value);
    }
}
