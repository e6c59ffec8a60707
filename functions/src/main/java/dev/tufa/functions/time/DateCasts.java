package dev.tufa.functions.time;

import dev.tufa.functions.BaseType;
import dev.tufa.functions.RunContext;
import dev.tufa.functions.number.Decimals;

/** Casts among dates, times, timestamps and intervals. */
public final class DateCasts {
    private static final int SECOND_DIGITS = 6;

    /** PostgreSQL counts from 2000, and rounds halves away from there. */
    private static final long ROUNDING_ORIGIN = Calendars.day(2000, 1, 1) * Calendars.DAY;

    private DateCasts() {}

    public static long dateToTimestamp(long day) {
        return day * Calendars.DAY;
    }

    public static long timestampToDate(long timestamp) {
        return Calendars.dayOf(timestamp);
    }

    public static Interval timeToInterval(long time) {
        return new Interval(0, 0, time);
    }

    public static long intervalToTime(Interval interval, int digits) {
        return round(Calendars.timeOf(interval.micros()), digits);
    }

    /** Any cast among DATE, TIME and the timestamps, to a type that keeps so many decimals of a second. */
    public static long convert(long value, BaseType from, BaseType to, int digits, RunContext context) {
        if (from == to) {
            return round(value, digits);
        }
        long local = switch (from) {
            case DATE -> dateToTimestamp(value);
            case TIMESTAMPTZ -> Zones.toLocal(value, context.zone());
            default -> value;
        };
        return switch (to) {
            case DATE -> timestampToDate(local);
            case TIME -> round(Calendars.timeOf(local), digits);
            case TIMESTAMPTZ -> round(Zones.toInstant(local, context.zone()), digits);
            default -> round(local, digits);
        };
    }

    /** Rounds a time or a timestamp to so many decimals of a second. */
    public static long round(long micros, int digits) {
        if (digits >= SECOND_DIGITS) {
            return micros;
        }
        long unit = Decimals.powerOfTen(SECOND_DIGITS - digits);
        long origin = micros >= 0 && micros <= Calendars.DAY ? 0 : ROUNDING_ORIGIN;
        return origin + Decimals.roundedQuotient(micros - origin, unit) * unit;
    }
}
