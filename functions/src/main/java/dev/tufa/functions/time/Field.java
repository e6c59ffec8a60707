package dev.tufa.functions.time;

import dev.tufa.functions.Errors;
import dev.tufa.spi.TufaException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A part of a date, time or interval, or a unit in which they are counted. */
public enum Field {
    MICROSECOND(1, 0),
    MILLISECOND(1000, 0),
    SECOND(Calendars.SECOND, 0),
    MINUTE(Calendars.MINUTE, 0),
    HOUR(Calendars.HOUR, 0),
    DAY(Calendars.DAY, 0),
    WEEK(7 * Calendars.DAY, 0),
    MONTH(0, 1),
    QUARTER(0, 3),
    YEAR(0, 12),
    DECADE(0, 120),
    CENTURY(0, 1200),
    MILLENNIUM(0, 12_000),
    DOW(0, 0),
    ISODOW(0, 0),
    DOY(0, 0),
    ISOYEAR(0, 0),
    JULIAN(0, 0),
    EPOCH(0, 0),
    TIMEZONE(0, 0),
    TIMEZONE_HOUR(0, 0),
    TIMEZONE_MINUTE(0, 0);

    /** A unit's length, in one measure or the other; both are zero for a field that is no unit. */
    final long micros;

    final int months;

    Field(long micros, int months) {
        this.micros = micros;
        this.months = months;
    }

    public static Field of(String name) {
        Field field = find(name.toLowerCase(Locale.ROOT));
        if (field == null) {
            throw Errors.invalidParameter("unit \"" + name + "\" not recognized");
        }
        return field;
    }

    static @Nullable Field find(String name) {
        return switch (name) {
            case "microsecond", "microseconds", "us", "usec", "usecs", "usecond", "useconds" -> MICROSECOND;
            case "millisecond", "milliseconds", "ms", "msec", "msecs", "msecond", "mseconds" -> MILLISECOND;
            case "second", "seconds", "s", "sec", "secs" -> SECOND;
            case "minute", "minutes", "m", "min", "mins" -> MINUTE;
            case "hour", "hours", "h", "hr", "hrs" -> HOUR;
            case "day", "days", "d" -> DAY;
            case "week", "weeks", "w" -> WEEK;
            case "month", "months", "mon", "mons" -> MONTH;
            case "quarter", "qtr" -> QUARTER;
            case "year", "years", "y", "yr", "yrs" -> YEAR;
            case "decade", "decades", "dec", "decs" -> DECADE;
            case "century", "centuries", "c", "cent" -> CENTURY;
            case "millennium", "millennia", "millenniums", "mil", "mils" -> MILLENNIUM;
            case "dow" -> DOW;
            case "isodow" -> ISODOW;
            case "doy" -> DOY;
            case "isoyear" -> ISOYEAR;
            case "julian" -> JULIAN;
            case "epoch" -> EPOCH;
            case "timezone" -> TIMEZONE;
            case "timezone_hour", "timezone_h" -> TIMEZONE_HOUR;
            case "timezone_minute", "timezone_m" -> TIMEZONE_MINUTE;
            default -> null;
        };
    }

    boolean isTimeOfDay() {
        return micros > 0 && micros < Calendars.DAY;
    }

    TufaException unsupportedFor(String type) {
        return Errors.unsupported("unit \"" + name().toLowerCase(Locale.ROOT) + "\" not supported for type " + type);
    }
}
