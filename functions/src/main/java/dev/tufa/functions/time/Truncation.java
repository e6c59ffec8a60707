package dev.tufa.functions.time;

import static dev.tufa.functions.time.Calendars.DAY;

import dev.tufa.functions.Errors;
import dev.tufa.functions.RunContext;
import java.time.ZoneId;

/** Rounds timestamps down to a unit of the calendar, or to a multiple of a stride. */
public final class Truncation {
    public static final String SIGNATURES = """
            date_trunc(text, timestamp) timestamp = truncate vetted
            date_trunc(text, timestamptz) timestamptz = truncateInstant vetted
            date_trunc(text, timestamptz, text) timestamptz = truncateIn
            date_bin(interval, timestamp, timestamp) timestamp
            date_bin(interval, timestamptz, timestamptz) timestamptz
            """;

    private Truncation() {}

    public static long truncate(Field unit, long timestamp) {
        long day = Calendars.dayOf(timestamp);
        if (unit == Field.DAY || unit == Field.MONTH) {
            return (unit == Field.DAY ? day : day - Calendars.dayOfMonth(day) + 1) * DAY;
        }
        if (unit == Field.WEEK) {
            return (day - Calendars.isoDayOfWeek(day) + 1) * DAY;
        }
        if (unit.micros > 0) {
            return timestamp - Math.floorMod(timestamp, unit.micros);
        }
        if (unit.months == 0) {
            throw Errors.invalidParameter("date_trunc needs a unit, such as day or month");
        }
        // Centuries and millennia begin in year 1.
        long origin = unit == Field.CENTURY || unit == Field.MILLENNIUM ? 12 : 0;
        long months = Calendars.year(day) * 12L + Calendars.month(day) - 1;
        long first = months - Math.floorMod(months - origin, unit.months);
        return Calendars.day(Math.floorDiv(first, 12), Math.floorMod(first, 12) + 1, 1) * DAY;
    }

    public static long truncateInstant(Field unit, long instant, RunContext context) {
        return truncate(unit, instant, context.zone());
    }

    public static long truncateIn(Field unit, long instant, Clocks.Zone zone) {
        return truncate(unit, instant, zone.id());
    }

    /** Within a day the instant keeps its offset, so that each of two repeated hours stays itself. */
    private static long truncate(Field unit, long instant, ZoneId zone) {
        long local = Zones.toLocal(instant, zone);
        long truncated = truncate(unit, local);
        return unit.isTimeOfDay() ? instant - (local - truncated) : Zones.toInstant(truncated, zone);
    }

    public static long dateBin(Interval stride, long timestamp, long origin) {
        if (stride.months() != 0) {
            throw Errors.unsupported("timestamps cannot be binned into intervals containing months or years");
        }
        if (stride.compareTo(Interval.ZERO) <= 0 || stride.wholeDays() >= Long.MAX_VALUE / DAY) {
            throw Errors.dateTimeOverflow("stride must be greater than zero, and within range");
        }
        return timestamp
                - Math.floorMod(Intervals.addMicros(timestamp, -origin), stride.days() * DAY + stride.micros());
    }
}
