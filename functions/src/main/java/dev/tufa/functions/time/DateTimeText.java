package dev.tufa.functions.time;

import static dev.tufa.functions.time.Calendars.HOUR;
import static dev.tufa.functions.time.Calendars.MINUTE;
import static dev.tufa.functions.time.Calendars.SECOND;

import java.nio.charset.StandardCharsets;
import java.time.ZoneId;

/** Writes dates, times and intervals in PostgreSQL's default style. */
public final class DateTimeText {
    public static final int PLAIN_DATE_LENGTH = 10;

    private DateTimeText() {}

    public static String date(long day) {
        byte[] text = new byte[PLAIN_DATE_LENGTH];
        return writePlainDate(day, text)
                ? new String(text, StandardCharsets.ISO_8859_1)
                : withEra(appendDate(new StringBuilder(), day), day);
    }

    /** Writes a date of the years 1 to 9999 to the start of an array; returns false for any other. */
    public static boolean writePlainDate(long day, byte[] text) {
        int year = Calendars.year(day);
        if (year < 1 || year > 9999) {
            return false;
        }
        putPair(text, 0, year / 100);
        putPair(text, 2, year % 100);
        text[4] = '-';
        putPair(text, 5, Calendars.month(day));
        text[7] = '-';
        putPair(text, 8, Calendars.dayOfMonth(day));
        return true;
    }

    private static void putPair(byte[] text, int at, int digits) {
        text[at] = (byte) ('0' + digits / 10);
        text[at + 1] = (byte) ('0' + digits % 10);
    }

    public static String time(long micros) {
        return appendTime(new StringBuilder(), micros).toString();
    }

    public static String timestamp(long micros) {
        return withEra(dateAndTime(micros), Calendars.dayOf(micros));
    }

    public static String timestamp(long instant, ZoneId zone) {
        long local = Zones.toLocal(instant, zone);
        return withEra(dateAndTime(local).append(offset(Zones.offsetSeconds(instant, zone))), Calendars.dayOf(local));
    }

    /** An offset from UTC, as {@code +05} or {@code -03:30}. */
    static String offset(int seconds) {
        int size = Math.abs(seconds);
        StringBuilder text = pad(new StringBuilder(seconds < 0 ? "-" : "+"), size / 3600, 2);
        if (size % 3600 != 0) {
            pad(text.append(':'), size / 60 % 60, 2);
        }
        return (size % 60 == 0 ? text : pad(text.append(':'), size % 60, 2)).toString();
    }

    static String interval(Interval interval) {
        StringBuilder text = new StringBuilder();
        long[] counts = {interval.months() / 12, interval.months() % 12, interval.days()};
        String[] units = {" year", " mon", " day"};
        boolean afterNegative = false;
        for (int i = 0; i < counts.length; i++) {
            if (counts[i] != 0) {
                text.append(afterNegative && counts[i] > 0 ? "+" : "").append(counts[i]);
                text.append(units[i]).append(counts[i] == 1 ? " " : "s ");
                afterNegative = counts[i] < 0;
            }
        }
        if (interval.micros() != 0 || text.isEmpty()) {
            appendTime(text.append(interval.micros() < 0 ? "-" : afterNegative ? "+" : ""), interval.micros());
        }
        return text.toString().stripTrailing();
    }

    private static StringBuilder dateAndTime(long micros) {
        return appendTime(
                appendDate(new StringBuilder(), Calendars.dayOf(micros)).append(' '), Calendars.timeOf(micros));
    }

    private static StringBuilder appendDate(StringBuilder text, long day) {
        int year = Calendars.year(day);
        pad(text, year > 0 ? year : 1 - year, 4).append('-');
        pad(text, Calendars.month(day), 2).append('-');
        return pad(text, Calendars.dayOfMonth(day), 2);
    }

    private static String withEra(StringBuilder text, long day) {
        return (Calendars.year(day) > 0 ? text : text.append(" BC")).toString();
    }

    private static StringBuilder appendTime(StringBuilder text, long micros) {
        pad(text, Math.abs(micros / HOUR), 2).append(':');
        pad(text, Math.abs(micros % HOUR / MINUTE), 2).append(':');
        pad(text, Math.abs(micros % MINUTE / SECOND), 2);
        if (micros % SECOND != 0) {
            pad(text.append('.'), Math.abs(micros % SECOND), 6);
            while (text.charAt(text.length() - 1) == '0') {
                text.setLength(text.length() - 1);
            }
        }
        return text;
    }

    /** Appends a number that is not negative, with zeros before it to reach a width. */
    static StringBuilder pad(StringBuilder text, long number, int width) {
        for (long bound = 10, digits = 1; digits < width; bound *= 10, digits++) {
            if (number < bound) {
                text.append('0');
            }
        }
        return text.append(number);
    }
}
