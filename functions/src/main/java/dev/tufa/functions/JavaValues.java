package dev.tufa.functions;

import dev.tufa.functions.number.DecimalTypes;
import dev.tufa.functions.number.NumberText;
import dev.tufa.functions.time.Calendars;
import dev.tufa.functions.time.Interval;
import dev.tufa.spi.rex.BoxedValues;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** The Java objects that stand for SQL values outside the engine. */
final class JavaValues {
    private JavaValues() {}

    /**
     * Gives Boolean, Integer (SMALLINT too), Long, Float, Double, BigDecimal, String, byte[], UUID, LocalDate, LocalTime,
     * LocalDateTime, OffsetDateTime, {@link Interval}, or a List of these.
     */
    static Object toJava(Object value, RelDataType type, ZoneId zone) {
        return switch (BaseType.of(type)) {
            case BOOL -> Boolean.valueOf((Long) value != 0);
            case INT2, INT4 -> Integer.valueOf(((Long) value).intValue());
            case INT8, FLOAT8, TEXT, UNKNOWN, UUID, INTERVAL -> value;
            case NUMERIC -> BoxedValues.toDecimal(value, type.getScale());
            case FLOAT4 -> Float.valueOf(((Double) value).floatValue());
            case BPCHAR -> Values.format(value, type, zone);
            case BYTEA -> ((ByteString) value).getBytes();
            case DATE -> LocalDate.ofEpochDay((Long) value);
            case TIME -> (Long) value == Calendars.DAY ? LocalTime.MAX : LocalTime.ofNanoOfDay((Long) value * 1000);
            case TIMESTAMP -> Calendars.toDateTime((Long) value);
            case TIMESTAMPTZ -> OffsetDateTime.ofInstant(Calendars.toInstant((Long) value), zone);
            case ARRAY -> {
                List<@Nullable Object> elements = new ArrayList<>();
                ((List<?>) value).forEach(element -> elements.add(Values.toJava(element, Types.element(type), zone)));
                yield elements;
            }
        };
    }

    /** Takes what {@link #toJava} gives, and Java's other numbers, instants, durations and arrays. */
    static Values.Typed fromJava(Object value) {
        if (value instanceof Number number) {
            return fromNumber(number);
        } else if (value instanceof CharSequence || value instanceof Character) {
            return new Values.Typed(value.toString(), Types.TEXT);
        } else if (value instanceof Boolean truth) {
            return new Values.Typed(Interpreter.box(truth), Types.BOOLEAN);
        } else if (value instanceof byte[] bytes) {
            return new Values.Typed(new ByteString(bytes), Types.BYTEA);
        } else if (value instanceof ByteString || value instanceof UUID) {
            return new Values.Typed(value, value instanceof UUID ? Types.UUID : Types.BYTEA);
        } else if (value instanceof List<?> list) {
            return fromList(list);
        } else if (value.getClass().isArray()) {
            List<@Nullable Object> elements = new ArrayList<>();
            for (int i = 0; i < Array.getLength(value); i++) {
                elements.add(Array.get(value, i));
            }
            return fromList(elements);
        }
        return fromTime(value);
    }

    private static Values.Typed fromNumber(Number number) {
        if (number instanceof Double || number instanceof Float) {
            return new Values.Typed(number.doubleValue(), number instanceof Float ? Types.REAL : Types.DOUBLE);
        }
        if (number instanceof BigDecimal || number instanceof BigInteger) {
            BigDecimal decimal = number instanceof BigInteger whole ? new BigDecimal(whole) : (BigDecimal) number;
            RelDataType type = DecimalTypes.of(NumberText.checkSize(decimal));
            return new Values.Typed(BoxedValues.fromDecimal(decimal, type.getScale()), type);
        }
        boolean small = number instanceof Short || number instanceof Byte;
        return new Values.Typed(
                number.longValue(), small ? Types.SMALLINT : number instanceof Integer ? Types.INTEGER : Types.BIGINT);
    }

    private static Values.Typed fromTime(Object value) {
        if (value instanceof LocalDate date) {
            return new Values.Typed(Calendars.checkDate(date.toEpochDay()), Types.DATE);
        } else if (value instanceof LocalTime time) {
            return new Values.Typed((time.toNanoOfDay() + 500) / 1000, Types.TIME);
        } else if (value instanceof LocalDateTime timestamp) {
            return new Values.Typed(Calendars.toMicros(timestamp.toInstant(ZoneOffset.UTC)), Types.TIMESTAMP);
        } else if (value instanceof OffsetDateTime timestamp) {
            return fromTime(timestamp.toInstant());
        } else if (value instanceof ZonedDateTime timestamp) {
            return fromTime(timestamp.toInstant());
        } else if (value instanceof Instant instant) {
            return new Values.Typed(Calendars.toMicros(instant), Types.TIMESTAMPTZ);
        } else if (value instanceof Duration duration) {
            return fromTime(new Interval(0, 0, TimeUnit.MICROSECONDS.convert(duration)));
        } else if (value instanceof Period period) {
            return fromTime(Interval.of(period.toTotalMonths(), period.get(ChronoUnit.DAYS), 0));
        } else if (value instanceof Interval) {
            return new Values.Typed(value, Types.INTERVAL);
        }
        throw Errors.unsupported("no SQL type holds a " + value.getClass().getName());
    }

    private static Values.Typed fromList(List<?> list) {
        List<Values.Typed> typed = list.stream().map(Values::fromJava).toList();
        RelDataType element = Coercions.commonType(
                "ARRAY",
                typed.stream()
                        .filter(each -> each.value() != null)
                        .map(Values.Typed::type)
                        .toList());
        RelDataType known = Types.isUnknown(element) ? Types.TEXT : element;
        List<@Nullable Object> elements = new ArrayList<>();
        typed.forEach(each -> elements.add(Values.convert(each.value(), each.type(), known, ZoneOffset.UTC)));
        return new Values.Typed(Collections.unmodifiableList(elements), Types.array(known));
    }
}
