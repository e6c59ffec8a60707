package dev.tufa.functions.time;

import static dev.tufa.functions.time.Calendars.DAY;
import static dev.tufa.functions.time.Calendars.HOUR;
import static dev.tufa.functions.time.Calendars.MINUTE;

import dev.tufa.functions.BaseType;
import dev.tufa.functions.RunContext;
import dev.tufa.functions.Types;
import dev.tufa.functions.number.Floats;
import dev.tufa.spi.data.Layout;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** EXTRACT, which gives a decimal, and {@code date_part}, which gives a double. */
public final class Extraction {
    public static final String SIGNATURES = """
            extract(text, date) extracted = fromDate vetted
            extract(text, timestamp) extracted = fromTimestamp vetted
            extract(text, timestamptz) extracted = fromInstant
            extract(text, time) extracted = fromTime vetted
            extract(text, interval) extracted = fromInterval
            date_part(text, date) float8 = partOfDate vetted
            date_part(text, timestamp) float8 = partOfTimestamp vetted
            date_part(text, timestamptz) float8 = partOfInstant
            date_part(text, time) float8 = partOfTime vetted
            date_part(text, interval) float8 = partOfInterval
            """;

    private static final int WHOLE_DIGITS = 10;
    private static final int EPOCH_DIGITS = 24;
    private static final int JULIAN_SCALE = 20;
    private static final long SECONDS_PER_DAY = 86_400;
    private static final long SECONDS_PER_YEAR = 31_557_600;

    private Extraction() {}

    /** The type of a field, which is null if it is not known yet. */
    public static RelDataType type(@Nullable String unit, RelDataType source) {
        if (unit == null) {
            return Types.NUMERIC;
        }
        Field field = Field.of(unit);
        if (BaseType.of(source) == BaseType.DATE) {
            return Types.decimal(field == Field.EPOCH ? Layout.MAX_LONG_DIGITS : WHOLE_DIGITS, 0);
        }
        return field == Field.JULIAN
                ? Types.NUMERIC
                : Types.decimal(field == Field.EPOCH ? EPOCH_DIGITS : WHOLE_DIGITS, scale(field));
    }

    private static int scale(Field field) {
        return field == Field.SECOND || field == Field.EPOCH ? 6 : field == Field.MILLISECOND ? 3 : 0;
    }

    public static long ofDate(Field field, long day) {
        return switch (field) {
            case YEAR -> withoutYearZero(Calendars.year(day));
            case MONTH -> Calendars.month(day);
            case DAY -> Calendars.dayOfMonth(day);
            default -> rarer(field, day);
        };
    }

    private static long rarer(Field field, long day) {
        return switch (field) {
            case QUARTER -> (Calendars.month(day) + 2) / 3;
            case WEEK -> Calendars.isoWeek(day);
            case DOW -> Calendars.isoDayOfWeek(day) % 7;
            case ISODOW -> Calendars.isoDayOfWeek(day);
            case DOY -> Calendars.dayOfYear(day);
            case ISOYEAR -> withoutYearZero(Calendars.isoYear(day));
            case DECADE -> Math.floorDiv(Calendars.year(day), 10);
            case CENTURY, MILLENNIUM -> withoutYearZero(Math.floorDiv(Calendars.year(day) - 1, field.months / 12) + 1);
            case JULIAN -> Calendars.julianDay(day);
            case EPOCH -> day * SECONDS_PER_DAY;
            default -> throw field.unsupportedFor("date");
        };
    }

    private static long withoutYearZero(int count) {
        return count > 0 ? count : count - 1L;
    }

    /** A field other than the Julian day, unscaled. */
    public static long ofTimestamp(Field field, long timestamp) {
        return switch (field) {
            case EPOCH -> timestamp;
            case TIMEZONE, TIMEZONE_HOUR, TIMEZONE_MINUTE -> throw field.unsupportedFor("timestamp without time zone");
            default ->
                field.isTimeOfDay()
                        ? ofTime(field, Calendars.timeOf(timestamp))
                        : ofDate(field, Calendars.dayOf(timestamp));
        };
    }

    private static long ofTime(Field field, long micros) {
        return switch (field) {
            case HOUR -> micros / HOUR;
            case MINUTE -> micros % HOUR / MINUTE;
            case SECOND, MILLISECOND, MICROSECOND -> micros % MINUTE;
            case EPOCH -> micros;
            default -> throw field.unsupportedFor("time without time zone");
        };
    }

    public static BigDecimal fromDate(Field field, long day) {
        return BigDecimal.valueOf(ofDate(field, day));
    }

    public static BigDecimal fromTimestamp(Field field, long timestamp) {
        if (field == Field.JULIAN) {
            return BigDecimal.valueOf(Calendars.timeOf(timestamp))
                    .divide(BigDecimal.valueOf(DAY), JULIAN_SCALE, RoundingMode.HALF_UP)
                    .add(fromDate(field, Calendars.dayOf(timestamp)));
        }
        return BigDecimal.valueOf(ofTimestamp(field, timestamp), scale(field));
    }

    public static BigDecimal fromInstant(Field field, long instant, RunContext context) {
        int offset = Zones.offsetSeconds(instant, context.zone());
        return switch (field) {
            case TIMEZONE -> BigDecimal.valueOf(offset);
            case TIMEZONE_HOUR -> BigDecimal.valueOf(offset / 3600);
            case TIMEZONE_MINUTE -> BigDecimal.valueOf(offset / 60 % 60);
            default -> fromTimestamp(field, field == Field.EPOCH ? instant : instant + offset * Calendars.SECOND);
        };
    }

    public static BigDecimal fromTime(Field field, long time) {
        return BigDecimal.valueOf(ofTime(field, time), scale(field));
    }

    public static BigDecimal fromInterval(Field field, Interval interval) {
        int months = interval.months();
        return switch (field) {
            case HOUR, MINUTE, SECOND, MILLISECOND, MICROSECOND -> fromTime(field, interval.micros());
            case DAY -> BigDecimal.valueOf(interval.days());
            case MONTH -> BigDecimal.valueOf(months % 12);
            case QUARTER -> BigDecimal.valueOf(months % 12 / 3 + 1);
            case YEAR, DECADE, CENTURY, MILLENNIUM -> BigDecimal.valueOf(months / field.months);
            case EPOCH -> {
                long days = (long) (months % 12) * Calendars.DAYS_PER_MONTH + interval.days();
                yield BigDecimal.valueOf(months / 12 * SECONDS_PER_YEAR + days * SECONDS_PER_DAY)
                        .add(fromTime(field, interval.micros()));
            }
            default -> throw field.unsupportedFor("interval");
        };
    }

    public static double partOfDate(Field field, long day) {
        return partOfTimestamp(field, day * DAY);
    }

    public static double partOfTimestamp(Field field, long timestamp) {
        return field == Field.JULIAN
                ? fromTimestamp(field, timestamp).doubleValue()
                : Floats.fromUnscaled(ofTimestamp(field, timestamp), scale(field));
    }

    public static double partOfInstant(Field field, long instant, RunContext context) {
        return fromInstant(field, instant, context).doubleValue();
    }

    public static double partOfTime(Field field, long time) {
        return fromTime(field, time).doubleValue();
    }

    public static double partOfInterval(Field field, Interval interval) {
        return fromInterval(field, interval).doubleValue();
    }
}
