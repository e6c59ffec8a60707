package dev.tufa.jdbc;

import static java.util.Objects.requireNonNull;

import dev.tufa.functions.Values;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.util.Locale;
import org.apache.calcite.rel.type.RelDataType;

/** JDBC's conversions among booleans, numbers and text. One that would give a wrong value is an error. */
final class Conversions {
    private Conversions() {}

    static Object parse(String text, RelDataType type) {
        return requireNonNull(Values.toJava(Values.fromText(text, type, ZoneOffset.UTC), type, ZoneOffset.UTC));
    }

    static boolean toBoolean(Object value) {
        if (value instanceof Boolean truth) {
            return truth;
        }
        return switch (value.toString().strip().toLowerCase(Locale.ROOT)) {
            case "t", "true", "y", "yes", "on" -> true;
            case "f", "false", "n", "no", "off" -> false;
            default -> toDecimal(value).signum() != 0;
        };
    }

    /** Drops a fraction, as JDBC's getters do. */
    static long toWhole(Object value, long min, long max) {
        BigDecimal number = toDecimal(value);
        BigDecimal whole = number.precision() - number.scale() > 19 ? number : number.setScale(0, RoundingMode.DOWN);
        if (whole.compareTo(BigDecimal.valueOf(min)) < 0 || whole.compareTo(BigDecimal.valueOf(max)) > 0) {
            throw new TufaException(
                    SqlState.NUMERIC_VALUE_OUT_OF_RANGE, value + " is not between " + min + " and " + max);
        }
        return whole.longValue();
    }

    static double toDouble(Object value) {
        return value instanceof Number number
                ? number.doubleValue()
                : toDecimal(value).doubleValue();
    }

    static BigDecimal toDecimal(Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal;
        } else if (value instanceof Boolean truth) {
            return truth ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        try {
            return new BigDecimal(value.toString().strip());
        } catch (NumberFormatException e) {
            throw new TufaException(
                    SqlState.INVALID_TEXT_REPRESENTATION, "\"" + value + "\" is not a finite number", e);
        }
    }
}
