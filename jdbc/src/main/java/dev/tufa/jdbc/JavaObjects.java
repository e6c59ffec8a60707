package dev.tufa.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tufa.functions.Types;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Map;
import java.util.UUID;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Converts the engine's Java value of a column to the class that a JDBC program asks for. */
final class JavaObjects {
    /** The SQL type as which text is read for each class. */
    private static final Map<Class<?>, RelDataType> PARSED = Map.of(
            Date.class, Types.DATE,
            LocalDate.class, Types.DATE,
            Time.class, Types.TIME,
            LocalTime.class, Types.TIME,
            Timestamp.class, Types.TIMESTAMP,
            LocalDateTime.class, Types.TIMESTAMP,
            UUID.class, Types.UUID);

    private JavaObjects() {}

    /** Returns null when there is no such conversion. */
    static @Nullable Object convert(Object value, Class<?> target, @Nullable Calendar calendar) {
        if (target.isInstance(value)) {
            return value;
        } else if (value instanceof String text && PARSED.containsKey(target)) {
            return convert(Conversions.parse(text, PARSED.get(target)), target, calendar);
        } else if (value instanceof Number || value instanceof Boolean || value instanceof String) {
            return fromScalar(value, target);
        } else if (value instanceof OffsetDateTime zoned) {
            return fromZoned(zoned, target, calendar);
        } else if (value instanceof LocalDateTime local) {
            return fromLocal(local, target, calendar);
        } else if (value instanceof LocalDate date) {
            return fromLocal(date.atStartOfDay(), target, calendar);
        } else if (value instanceof LocalTime time && (target == Time.class || target == Timestamp.class)) {
            return fromLocal(time.atDate(LocalDate.EPOCH), target, calendar);
        }
        return null;
    }

    private static @Nullable Object fromScalar(Object value, Class<?> target) {
        if (target == Boolean.class) {
            return Conversions.toBoolean(value);
        } else if (target == Byte.class) {
            return (byte) Conversions.toWhole(value, Byte.MIN_VALUE, Byte.MAX_VALUE);
        } else if (target == Short.class) {
            return (short) Conversions.toWhole(value, Short.MIN_VALUE, Short.MAX_VALUE);
        } else if (target == Integer.class) {
            return (int) Conversions.toWhole(value, Integer.MIN_VALUE, Integer.MAX_VALUE);
        } else if (target == Long.class) {
            return Conversions.toWhole(value, Long.MIN_VALUE, Long.MAX_VALUE);
        } else if (target == Float.class) {
            return (float) Conversions.toDouble(value);
        } else if (target == Double.class) {
            return Conversions.toDouble(value);
        } else if (target == BigDecimal.class) {
            return Conversions.toDecimal(value);
        } else if (target == BigInteger.class) {
            return Conversions.toDecimal(value).toBigInteger();
        }
        return target == byte[].class && value instanceof String text ? text.getBytes(UTF_8) : null;
    }

    private static @Nullable Object fromZoned(OffsetDateTime value, Class<?> target, @Nullable Calendar calendar) {
        if (target == Instant.class) {
            return value.toInstant();
        } else if (target == ZonedDateTime.class) {
            return value.toZonedDateTime();
        } else if (target == Timestamp.class) {
            return Timestamp.from(value.toInstant());
        }
        return fromLocal(value.toLocalDateTime(), target, calendar);
    }

    private static @Nullable Object fromLocal(LocalDateTime value, Class<?> target, @Nullable Calendar calendar) {
        if (target == LocalDateTime.class) {
            return value;
        } else if (target == LocalDate.class) {
            return value.toLocalDate();
        } else if (target == LocalTime.class) {
            return value.toLocalTime();
        } else if (target == Date.class) {
            return LegacyTimes.date(value.toLocalDate(), calendar);
        } else if (target == Time.class) {
            return LegacyTimes.time(value.toLocalTime(), calendar);
        }
        return target == Timestamp.class || target == java.util.Date.class
                ? LegacyTimes.timestamp(value, calendar)
                : null;
    }
}
