package dev.tufa.functions.number;

import dev.tufa.functions.BaseType;
import dev.tufa.functions.Types;
import java.math.BigDecimal;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** The result types of exact arithmetic. */
public final class DecimalTypes {
    /** The most significant digits in a value. */
    public static final int MAX_DIGITS = 38;

    /** A type for values of several scales has room for the longest whole part beside the longest fraction. */
    public static final int MAX_DERIVED_DIGITS = 2 * MAX_DIGITS;

    static final int QUOTIENT_SCALE = 12;
    static final int LEAST_QUOTIENT_SCALE = 6;

    /** A longer fraction would leave too few whole digits, so a result that needs one keeps a scale per value. */
    private static final int MAX_CROWDED_SCALE = 18;

    private DecimalTypes() {}

    /** The type of just a value's digits. */
    public static RelDataType of(BigDecimal value) {
        long scale = Math.max(value.scale(), 0);
        long digits = Math.max((long) value.precision() - value.scale(), 0) + scale;
        return digits > MAX_DIGITS ? Types.NUMERIC : Types.decimal((int) Math.max(digits, 1), (int) scale);
    }

    /** The narrowest decimal type that holds an exact type. */
    public static RelDataType asDecimal(RelDataType exact) {
        return switch (BaseType.of(exact)) {
            case INT2 -> Types.decimal(5, 0);
            case INT4 -> Types.decimal(10, 0);
            case INT8 -> Types.decimal(19, 0);
            default -> exact;
        };
    }

    /** The narrowest type that holds both exact types. */
    public static RelDataType common(RelDataType a, RelDataType b) {
        if (a.getScale() < 0 || b.getScale() < 0) {
            return Types.NUMERIC;
        }
        int scale = Math.max(a.getScale(), b.getScale());
        return Types.decimal(Math.max(wholeDigits(a), wholeDigits(b)) + scale, scale);
    }

    /** The type of {@code a + b}, or of another operation on decimals. */
    public static RelDataType of(SqlKind operation, RelDataType a, RelDataType b) {
        if (a.getScale() < 0 || b.getScale() < 0) {
            return Types.NUMERIC;
        }
        int whole = wholeDigits(operation, a, b);
        return switch (operation) {
            case DIVIDE -> quotient(whole, a.getScale());
            case TIMES -> capped(whole, a.getScale() + b.getScale());
            default -> capped(whole, Math.max(a.getScale(), b.getScale()));
        };
    }

    /** Whether every result of an operation fits its type. */
    public static boolean hasRoom(SqlKind operation, RelDataType a, RelDataType b, RelDataType result) {
        return a.getScale() >= 0
                && b.getScale() >= 0
                && result.getScale() >= 0
                && wholeDigits(operation, a, b) <= wholeDigits(result);
    }

    public static RelDataType ofSum(RelDataType argument) {
        return switch (BaseType.of(argument)) {
            case INT2, INT4 -> Types.BIGINT;
            case INT8 -> Types.decimal(MAX_DIGITS, 0);
            case NUMERIC ->
                argument.getScale() < 0
                        ? Types.NUMERIC
                        : Types.decimal(Math.max(MAX_DIGITS, argument.getPrecision()), argument.getScale());
            default -> argument;
        };
    }

    public static RelDataType ofAverage(RelDataType argument) {
        BaseType base = BaseType.of(argument);
        if (!base.isExact()) {
            return base.isFloat() ? Types.DOUBLE : argument;
        }
        return argument.getScale() < 0 ? Types.NUMERIC : quotient(wholeDigits(argument), argument.getScale());
    }

    /** The type of a decimal rounded to so many places, which are null if they are not known yet. */
    public static RelDataType rounded(RelDataType argument, @Nullable Long places) {
        if (places == null || places > MAX_DIGITS || argument.getScale() < 0) {
            return Types.NUMERIC;
        }
        int scale = (int) Math.max(places, 0);
        return Types.decimal(Math.min(wholeDigits(argument) + 1 + scale, MAX_DERIVED_DIGITS), scale);
    }

    private static int wholeDigits(RelDataType exact) {
        RelDataType decimal = asDecimal(exact);
        return decimal.getPrecision() - decimal.getScale();
    }

    private static int wholeDigits(SqlKind operation, RelDataType a, RelDataType b) {
        return switch (operation) {
            case TIMES -> wholeDigits(a) + wholeDigits(b);
            case DIVIDE -> wholeDigits(a) + b.getScale();
            case MOD -> Math.min(wholeDigits(a), wholeDigits(b));
            default -> Math.max(wholeDigits(a), wholeDigits(b)) + 1;
        };
    }

    private static RelDataType capped(int whole, int scale) {
        if (whole + scale <= MAX_DIGITS) {
            return Types.decimal(Math.max(whole + scale, 1), scale);
        }
        return scale <= MAX_CROWDED_SCALE ? Types.decimal(MAX_DIGITS, scale) : Types.NUMERIC;
    }

    /** Has room for twelve decimals; a value too long for them all keeps 38 digits, six decimals among them. */
    private static RelDataType quotient(int whole, int dividendScale) {
        int scale = Math.max(QUOTIENT_SCALE, dividendScale);
        return scale > MAX_CROWDED_SCALE
                ? Types.NUMERIC
                : Types.decimal(Math.min(whole, MAX_DIGITS - LEAST_QUOTIENT_SCALE) + scale, scale);
    }
}
