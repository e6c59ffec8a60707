package dev.tufa.functions.time;

import static dev.tufa.functions.time.Calendars.DAY;
import static dev.tufa.functions.time.Calendars.dayOf;
import static dev.tufa.functions.time.Calendars.timeOf;

import dev.tufa.functions.RunContext;

/** Adds to and subtracts from dates, times and timestamps. */
public final class DateArithmetic {
    public static final String SIGNATURES = """
            +(date, int4) date = addDays
            +(int4, date) date = addDays
            -(date, int4) date = subtractDays
            -(date, date) int4 = daysBetween safe
            +(date, interval) timestamp = addToDate
            +(interval, date) timestamp = addedToDate
            -(date, interval) timestamp = subtractFromDate
            +(date, time) timestamp = atTime
            +(time, date) timestamp = onDate
            +(timestamp, interval) timestamp = add
            +(interval, timestamp) timestamp = added
            -(timestamp, interval) timestamp = subtract
            +(timestamptz, interval) timestamptz = addInZone
            +(interval, timestamptz) timestamptz = addedInZone
            -(timestamptz, interval) timestamptz = subtractInZone
            -(timestamp, timestamp) interval = between
            -(timestamptz, timestamptz) interval = between
            +(time, interval) time = addToTime safe
            +(interval, time) time = addedToTime safe
            -(time, interval) time = subtractFromTime safe
            -(time, time) interval = betweenTimes safe
            age(timestamp, timestamp) interval safe
            age(timestamptz, timestamptz) interval = ageInZone safe
            age(timestamp) interval = ageToday safe
            age(timestamptz) interval = ageTodayInZone safe
            """;

    private DateArithmetic() {}

    public static long addDays(long day, long days) {
        return Calendars.checkDate(day + days);
    }

    public static long subtractDays(long day, long days) {
        return Calendars.checkDate(day - days);
    }

    public static long daysBetween(long later, long earlier) {
        return later - earlier;
    }

    public static long addToDate(long day, Interval interval) {
        return add(day * DAY, interval);
    }

    public static long addedToDate(Interval interval, long day) {
        return addToDate(day, interval);
    }

    public static long subtractFromDate(long day, Interval interval) {
        return subtract(day * DAY, interval);
    }

    public static long atTime(long day, long time) {
        return Calendars.timestamp(day, time);
    }

    public static long onDate(long time, long day) {
        return atTime(day, time);
    }

    public static long add(long timestamp, Interval interval) {
        return shift(timestamp, interval.months(), interval.days(), interval.micros());
    }

    public static long added(Interval interval, long timestamp) {
        return add(timestamp, interval);
    }

    public static long subtract(long timestamp, Interval interval) {
        return shift(timestamp, -(long) interval.months(), -(long) interval.days(), -interval.micros());
    }

    private static long shift(long timestamp, long months, long days, long micros) {
        long day = months == 0 ? dayOf(timestamp) : Calendars.addMonths(dayOf(timestamp), months);
        return Calendars.timestamp(day + days + dayOf(micros), timeOf(timestamp) + timeOf(micros));
    }

    /** Months and days move the zone's clock, so a day may be 23 or 25 hours; the time moves the instant. */
    public static long addInZone(long instant, Interval interval, RunContext context) {
        long moved = shiftClock(instant, interval.months(), 0, context);
        return shift(shiftClock(moved, 0, interval.days(), context), 0, 0, interval.micros());
    }

    private static long shiftClock(long instant, int months, int days, RunContext context) {
        if (months == 0 && days == 0) {
            return instant;
        }
        return Zones.toInstant(shift(Zones.toLocal(instant, context.zone()), months, days, 0), context.zone());
    }

    public static long addedInZone(Interval interval, long instant, RunContext context) {
        return addInZone(instant, interval, context);
    }

    public static long subtractInZone(long instant, Interval interval, RunContext context) {
        return addInZone(instant, Intervals.negate(interval), context);
    }

    public static Interval between(long later, long earlier) {
        long micros = Intervals.addMicros(later, -earlier);
        return Interval.of(0, micros / DAY, micros % DAY);
    }

    public static long addToTime(long time, Interval interval) {
        return timeOf(time + timeOf(interval.micros()));
    }

    public static long addedToTime(Interval interval, long time) {
        return addToTime(time, interval);
    }

    public static long subtractFromTime(long time, Interval interval) {
        return timeOf(time - timeOf(interval.micros()));
    }

    public static Interval betweenTimes(long later, long earlier) {
        return new Interval(0, 0, later - earlier);
    }

    /** Subtracts field by field, borrowing the length of the earlier month. */
    public static Interval age(long later, long earlier) {
        if (later < earlier) {
            return Intervals.negate(age(/* later= */ earlier, /* earlier= */ later));
        }
        long to = dayOf(later);
        long from = dayOf(earlier);
        long time = timeOf(later) - timeOf(earlier);
        long days = Calendars.dayOfMonth(to) - Calendars.dayOfMonth(from) + dayOf(time);
        long months = (Calendars.year(to) - Calendars.year(from)) * 12L + Calendars.month(to) - Calendars.month(from);
        if (days < 0) {
            days += Calendars.daysInMonth(Calendars.year(from), Calendars.month(from));
            months--;
        }
        return Interval.of(months, days, timeOf(time));
    }

    public static Interval ageInZone(long later, long earlier, RunContext context) {
        return age(Zones.toLocal(later, context.zone()), Zones.toLocal(earlier, context.zone()));
    }

    public static Interval ageToday(long timestamp, RunContext context) {
        return age(Clocks.currentDate(context) * DAY, timestamp);
    }

    public static Interval ageTodayInZone(long instant, RunContext context) {
        return ageToday(Zones.toLocal(instant, context.zone()), context);
    }
}
