package dev.tufa.functions.time;

import dev.tufa.functions.Errors;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;

/** The Gregorian calendar over days and microseconds since 1970, without allocation. Year 0 is 1 BC. */
public final class Calendars {
    public static final long SECOND = 1_000_000;
    public static final long MINUTE = 60 * SECOND;
    public static final long HOUR = 60 * MINUTE;
    public static final long DAY = 24 * HOUR;
    static final int DAYS_PER_MONTH = 30;

    private static final int DAYS_PER_ERA = 146_097;

    private static final int ERAS_BEFORE_ZERO = 30;

    /** Counting from the first of March in year 0 puts each leap day at the end of a year. */
    private static final int DAYS_BEFORE_1970 = 719_468;

    /** Dates span what timestamps do, so that a date always casts to one. */
    private static final long FIRST_DAY = day(-4713, 11, 24);

    private static final long LAST_DAY = day(294_000, 12, 31);

    private Calendars() {}

    /** The day of a valid date. */
    static long day(long year, int month, int dayOfMonth) {
        long marchYear = month <= 2 ? year - 1 : year;
        long era = Math.floorDiv(marchYear, 400);
        long yearOfEra = marchYear - era * 400;
        long dayOfYear = (153L * (month > 2 ? month - 3 : month + 9) + 2) / 5 + dayOfMonth - 1;
        return era * DAYS_PER_ERA + yearOfEra * 365 + yearOfEra / 4 - yearOfEra / 100 + dayOfYear - DAYS_BEFORE_1970;
    }

    /** A day's year, month and day of month, packed as {@code year << 9 | month << 5 | day}. */
    private static int civil(long day) {
        // Neri and Schneider's method, which needs a count that is not negative.
        int quarterDays = 4 * ((int) day + DAYS_BEFORE_1970 + ERAS_BEFORE_ZERO * DAYS_PER_ERA) + 3;
        int century = quarterDays / DAYS_PER_ERA;
        long years = 2_939_745L * (quarterDays % DAYS_PER_ERA | 3);
        int dayOfYear = (int) ((years & 0xFFFF_FFFFL) / (4 * 2_939_745L));
        int months = 2141 * dayOfYear + 197_913;
        int nextYear = dayOfYear >= 306 ? 1 : 0;
        int year = 100 * century + (int) (years >>> 32) + nextYear - 400 * ERAS_BEFORE_ZERO;
        return year << 9 | ((months >> 16) - 12 * nextYear) << 5 | ((months & 0xFFFF) / 2141 + 1);
    }

    static int year(long day) {
        return civil(day) >> 9;
    }

    static int month(long day) {
        return civil(day) >> 5 & 15;
    }

    static int dayOfMonth(long day) {
        return civil(day) & 31;
    }

    static int dayOfYear(long day) {
        return (int) (day - day(year(day), 1, 1)) + 1;
    }

    /** From 1 for Monday to 7 for Sunday. */
    static int isoDayOfWeek(long day) {
        return Math.floorMod(day + 3, 7) + 1;
    }

    /** An ISO week belongs to the year of its Thursday. */
    static int isoYear(long day) {
        return year(day + 4 - isoDayOfWeek(day));
    }

    static int isoWeek(long day) {
        return (dayOfYear(day + 4 - isoDayOfWeek(day)) - 1) / 7 + 1;
    }

    static long julianDay(long day) {
        return day - FIRST_DAY;
    }

    static int daysInMonth(long year, int month) {
        return Month.of(month).length(Year.isLeap(year));
    }

    static boolean isDate(long year, long month, long dayOfMonth) {
        return month >= 1 && month <= 12 && dayOfMonth >= 1 && dayOfMonth <= daysInMonth(year, (int) month);
    }

    /** Moves by months, staying within the month that is reached. */
    static long addMonths(long day, long months) {
        int civil = civil(day);
        long total = (civil >> 9) * 12L + (civil >> 5 & 15) - 1 + months;
        long year = Math.floorDiv(total, 12);
        int month = Math.floorMod(total, 12) + 1;
        return day(year, month, Math.min(civil & 31, daysInMonth(year, month)));
    }

    static long dayOf(long timestamp) {
        return Math.floorDiv(timestamp, DAY);
    }

    static long timeOf(long timestamp) {
        return Math.floorMod(timestamp, DAY);
    }

    public static long checkDate(long day) {
        if (day < FIRST_DAY || day > LAST_DAY) {
            throw Errors.dateTimeOverflow("date out of range");
        }
        return day;
    }

    /** The timestamp so many microseconds, of either sign and any size, from the start of a day. */
    static long timestamp(long day, long micros) {
        long reached = day + dayOf(micros);
        if (reached < FIRST_DAY || reached > LAST_DAY) {
            throw Errors.dateTimeOverflow("timestamp out of range");
        }
        return reached * DAY + timeOf(micros);
    }

    public static Instant toInstant(long micros) {
        return Instant.ofEpochSecond(Math.floorDiv(micros, SECOND), Math.floorMod(micros, SECOND) * 1000);
    }

    public static LocalDateTime toDateTime(long micros) {
        return LocalDateTime.ofInstant(toInstant(micros), ZoneOffset.UTC);
    }

    public static long toMicros(Instant instant) {
        long seconds = instant.getEpochSecond();
        long micros = Math.floorMod(seconds, DAY / SECOND) * SECOND + (instant.getNano() + 500) / 1000;
        return timestamp(Math.floorDiv(seconds, DAY / SECOND), micros);
    }
}
