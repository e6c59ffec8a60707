package dev.tufa.spi.rex;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.NlsString;
import org.apache.calcite.util.TimeString;
import org.apache.calcite.util.TimestampString;
import org.jspecify.annotations.Nullable;

/** Turns boxed values into Calcite's literals and back, keeping type, microseconds and blanks exactly. */
public final class Literals {
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    private final ExactBuilder builder;

    public Literals(RelDataTypeFactory typeFactory) {
        builder = new ExactBuilder(typeFactory);
    }

    /** The boxed value of a literal that is not a search argument. */
    public static @Nullable Object value(RexLiteral literal) {
        if (literal.isNull()) {
            return null;
        }
        Object held = switch (literal.getTypeName()) {
            case DATE -> literal.getValueAs(DateString.class);
            case TIME -> literal.getValueAs(TimeString.class);
            case TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> literal.getValueAs(TimestampString.class);
            default -> literal.getValue();
        };
        return held == null ? null : unwrap(held, literal.getType());
    }

    /** The boxed form of a value as a literal or a {@code Sarg} of the given type holds it. */
    public static Object unwrap(Object held, RelDataType type) {
        if (held instanceof BigDecimal number) {
            return switch (type.getSqlTypeName()) {
                case REAL -> (double) number.floatValue();
                case FLOAT, DOUBLE -> number.doubleValue();
                case DECIMAL -> BoxedValues.fromDecimal(number, type.getScale());
                case TINYINT, SMALLINT, INTEGER, BIGINT -> number.longValue();
                default -> number;
            };
        } else if (held instanceof NlsString text) {
            return type.getSqlTypeName() == SqlTypeName.CHAR ? text.rtrim().getValue() : text.getValue();
        } else if (held instanceof Boolean truth) {
            return truth ? 1L : 0L;
        } else if (held instanceof DateString date) {
            return LocalDate.parse(date.toString()).toEpochDay();
        } else if (held instanceof TimeString time) {
            return micros(time.toString());
        } else if (held instanceof TimestampString timestamp) {
            String text = timestamp.toString();
            return LocalDate.parse(text.substring(0, 10)).toEpochDay() * MICROS_PER_DAY + micros(text.substring(11));
        }
        return held;
    }

    /** The form in which a literal or a {@code Sarg} holds a boxed value, or null if there is none. */
    public static @Nullable Comparable<?> wrap(Object value, RelDataType type) {
        return switch (type.getSqlTypeName()) {
            case BOOLEAN -> (Long) value != 0;
            case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL -> BoxedValues.toDecimal(value, type.getScale());
            case REAL, FLOAT, DOUBLE -> Double.isFinite((Double) value) && !value.equals(-0.0) ? (Double) value : null;
            case CHAR, VARCHAR ->
                new NlsString(
                        (String) value,
                        type.getCharset() == null ? null : type.getCharset().name(),
                        type.getCollation());
            case BINARY, VARBINARY, UUID -> (Comparable<?>) value;
            case DATE -> date((Long) value);
            case TIME -> time((Long) value);
            case TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> timestamp((Long) value);
            default -> null;
        };
    }

    /** The literal of a boxed value, or null if it has no literal form. */
    public @Nullable RexLiteral literal(@Nullable Object value, RelDataType type) {
        if (value == null) {
            return builder.exactly(null, type, SqlTypeName.NULL);
        }
        Comparable<?> held = wrap(value, type);
        if (held == null) {
            return null;
        }
        return builder.exactly(
                held, type, held instanceof BigDecimal ? SqlTypeName.DECIMAL : RexLiteral.strictTypeName(type));
    }

    private static long micros(String time) {
        return LocalTime.parse(time).toNanoOfDay() / 1000;
    }

    private static @Nullable DateString date(long day) {
        return day < FIRST_DAY || day > LAST_DAY
                ? null
                : new DateString(LocalDate.ofEpochDay(day).toString());
    }

    private static @Nullable TimeString time(long micros) {
        if (micros >= MICROS_PER_DAY) {
            return null;
        }
        LocalTime time = LocalTime.ofNanoOfDay(micros * 1000);
        return new TimeString(time.getHour(), time.getMinute(), time.getSecond()).withNanos(time.getNano());
    }

    private static @Nullable TimestampString timestamp(long micros) {
        long day = Math.floorDiv(micros, MICROS_PER_DAY);
        if (day < FIRST_DAY || day > LAST_DAY) {
            return null;
        }
        LocalDateTime t = LocalDateTime.ofEpochSecond(Math.floorDiv(micros, MICROS_PER_SECOND), 0, ZoneOffset.UTC);
        return new TimestampString(
                        t.getYear(), t.getMonthValue(), t.getDayOfMonth(), t.getHour(), t.getMinute(), t.getSecond())
                .withNanos((int) Math.floorMod(micros, MICROS_PER_SECOND) * 1000);
    }

    /** Reaches the one factory method of Calcite's that neither pads, retypes nor wraps a literal in a cast. */
    private static final class ExactBuilder extends RexBuilder {
        ExactBuilder(RelDataTypeFactory typeFactory) {
            super(typeFactory);
        }

        RexLiteral exactly(@Nullable Comparable<?> held, RelDataType type, SqlTypeName family) {
            return makeLiteral(held, type, family);
        }
    }
}
