package dev.tufa.spi.data;

import org.apache.calcite.rel.type.RelDataType;

/** How a {@link Vector} holds the values of a SQL type. */
public enum Layout {
    /**
     * BOOLEAN as 0 or 1, integers, DATE as days since 1970, TIME and timestamps as microseconds, and DECIMAL of up to
     * 18 digits as its unscaled value.
     */
    LONG,
    /** DOUBLE PRECISION, and REAL widened exactly. */
    DOUBLE,
    /** DECIMAL of 19 digits or more: the unscaled value as a long, or a {@code BigInteger} where it does not fit. */
    WIDE,
    /**
     * Immutable objects whose {@code equals} and {@code hashCode} are SQL's: text as {@code String}, BYTEA as Avatica's
     * {@code ByteString}, {@code UUID}, intervals, arrays as {@code List}, and DECIMAL with no declared precision.
     */
    OBJECT;

    public static final int MAX_LONG_DIGITS = 18;

    public static Layout of(RelDataType type) {
        return switch (type.getSqlTypeName()) {
            case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, DATE, TIME, TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                LONG;
            case REAL, FLOAT, DOUBLE -> DOUBLE;
            case DECIMAL -> type.getScale() < 0 ? OBJECT : type.getPrecision() <= MAX_LONG_DIGITS ? LONG : WIDE;
            default -> OBJECT;
        };
    }
}
