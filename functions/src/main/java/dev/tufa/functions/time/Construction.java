package dev.tufa.functions.time;

import static dev.tufa.functions.time.Calendars.DAY;
import static dev.tufa.functions.time.Calendars.HOUR;
import static dev.tufa.functions.time.Calendars.MINUTE;
import static dev.tufa.functions.time.Calendars.SECOND;

import dev.tufa.functions.Errors;
import dev.tufa.functions.RunContext;

/** Makes dates, times and intervals from numbers. A negative year is BC. */
public final class Construction {
    public static final String SIGNATURES = """
            make_date(int4, int4, int4) date
            make_time(int4, int4, float8) time
            make_timestamp(int4, int4, int4, int4, int4, float8) timestamp
            make_timestamptz(int4, int4, int4, int4, int4, float8) timestamptz
            make_timestamptz(int4, int4, int4, int4, int4, float8, text) timestamptz
            make_interval(int4=0, int4=0, int4=0, int4=0, int4=0, int4=0, float8=0) interval
            to_timestamp(float8) timestamptz
            """;

    private Construction() {}

    public static long makeDate(long year, long month, long day) {
        long counted = year < 0 ? year + 1 : year;
        if (year == 0 || !Calendars.isDate(counted, month, day)) {
            throw Errors.dateTimeOverflow("date field value out of range: " + year + "-" + month + "-" + day);
        }
        return Calendars.checkDate(Calendars.day(counted, (int) month, (int) day));
    }

    public static long makeTime(long hour, long minute, double second) {
        long time = hour * HOUR + minute * MINUTE + micros(second);
        if (hour < 0 || minute < 0 || minute > 59 || !(second >= 0 && second <= 60) || time > DAY) {
            throw Errors.dateTimeOverflow("time field value out of range: " + hour + ":" + minute + ":" + second);
        }
        return time;
    }

    public static long makeTimestamp(long year, long month, long day, long hour, long minute, double second) {
        return Calendars.timestamp(makeDate(year, month, day), makeTime(hour, minute, second));
    }

    public static long makeTimestamptz(
            long year, long month, long day, long hour, long minute, double second, RunContext context) {
        return Zones.toInstant(makeTimestamp(year, month, day, hour, minute, second), context.zone());
    }

    public static long makeTimestamptz(
            long year, long month, long day, long hour, long minute, double second, String zone) {
        // Here alone, a bare offset counts eastward.
        String posix = zone.startsWith("+") ? "-" + zone.substring(1) : zone.startsWith("-") ? zone.substring(1) : zone;
        return Zones.toInstant(makeTimestamp(year, month, day, hour, minute, second), Zones.named(posix));
    }

    public static Interval makeInterval(
            long years, long months, long weeks, long days, long hours, long minutes, double seconds) {
        if (!(Math.abs(seconds) * (double) SECOND < 0x1p63)) {
            throw Interval.outOfRange();
        }
        long time = Intervals.addMicros(hours * HOUR + minutes * MINUTE, micros(seconds));
        return Interval.of(years * 12 + months, weeks * 7 + days, time);
    }

    /** From seconds since 1970. */
    public static long toTimestamp(double seconds) {
        if (Double.isNaN(seconds)) {
            throw Errors.dateTimeOverflow("timestamp cannot be NaN");
        }
        return Calendars.timestamp(0, micros(seconds));
    }

    private static long micros(double seconds) {
        return (long) Math.rint(seconds * (double) SECOND);
    }
}
