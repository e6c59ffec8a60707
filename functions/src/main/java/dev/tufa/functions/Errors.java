package dev.tufa.functions;

import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;

/** The failures that many functions share, in PostgreSQL's words. */
public final class Errors {
    private Errors() {}

    public static TufaException outOfRange(String reason) {
        return new TufaException(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, reason);
    }

    public static TufaException divisionByZero() {
        return new TufaException(SqlState.DIVISION_BY_ZERO, "division by zero");
    }

    public static TufaException invalidParameter(String reason) {
        return new TufaException(SqlState.INVALID_PARAMETER_VALUE, reason);
    }

    public static TufaException invalidText(String type, String text) {
        return new TufaException(
                SqlState.INVALID_TEXT_REPRESENTATION, "invalid input syntax for type " + type + ": \"" + text + "\"");
    }

    public static TufaException invalidDateTime(String type, String text) {
        return new TufaException(
                SqlState.INVALID_DATETIME_FORMAT, "invalid input syntax for type " + type + ": \"" + text + "\"");
    }

    public static TufaException dateTimeOverflow(String reason) {
        return new TufaException(SqlState.DATETIME_FIELD_OVERFLOW, reason);
    }

    public static TufaException unsupported(String reason) {
        return new TufaException(SqlState.FEATURE_NOT_SUPPORTED, reason);
    }
}
