package dev.tufa.functions.time;

import static dev.tufa.functions.time.Calendars.DAY;
import static dev.tufa.functions.time.Calendars.HOUR;
import static dev.tufa.functions.time.Calendars.MINUTE;
import static dev.tufa.functions.time.Calendars.SECOND;

import dev.tufa.functions.Errors;
import dev.tufa.functions.number.Decimals;
import java.time.ZoneId;

/** Reads dates, times and timestamps: plain ISO text directly, and every other form through {@link DateTimeFields}. */
public final class DateTimeParser {
    private static final long NOT_ISO = Long.MIN_VALUE;
    private static final int DATE_LENGTH = "2000-01-01".length();
    private static final int TIMESTAMP_LENGTH = "2000-01-01 00:00:00".length();

    private DateTimeParser() {}

    public static long date(String text) {
        long day = text.length() == DATE_LENGTH ? isoDate(text) : NOT_ISO;
        return day != NOT_ISO ? day : Calendars.checkDate(new DateTimeFields(text, "date").day());
    }

    public static long time(String text) {
        DateTimeFields fields = new DateTimeFields(text, "time");
        if (!fields.hasTime()) {
            throw Errors.invalidDateTime("time", text);
        }
        return fields.time();
    }

    /** A timestamp without time zone; a zone in the text is ignored. */
    public static long timestamp(String text) {
        long micros = isoTimestamp(text);
        return micros != NOT_ISO ? micros : new DateTimeFields(text, "timestamp").timestamp();
    }

    /** An instant, in the given zone unless the text names one. */
    public static long timestamp(String text, ZoneId defaultZone) {
        long micros = isoTimestamp(text);
        if (micros != NOT_ISO) {
            return Zones.toInstant(micros, defaultZone);
        }
        DateTimeFields fields = new DateTimeFields(text, "timestamp with time zone");
        return Zones.toInstant(fields.timestamp(), fields.zoneOr(defaultZone));
    }

    private static long isoDate(String text) {
        if (text.charAt(4) != '-' || text.charAt(7) != '-') {
            return NOT_ISO;
        }
        int year = digits(text, 0, 4);
        int month = digits(text, 5, 7);
        int day = digits(text, 8, 10);
        return year > 0 && Calendars.isDate(year, month, day) ? Calendars.day(year, month, day) : NOT_ISO;
    }

    private static long isoTimestamp(String text) {
        int length = text.length();
        long day = length == DATE_LENGTH || length >= TIMESTAMP_LENGTH ? isoDate(text) : NOT_ISO;
        if (day == NOT_ISO || length == DATE_LENGTH) {
            return day == NOT_ISO ? NOT_ISO : day * DAY;
        }
        int decimals = Math.max(length - TIMESTAMP_LENGTH - 1, 0);
        if ((text.charAt(10) != ' ' && text.charAt(10) != 'T')
                || text.charAt(13) != ':'
                || text.charAt(16) != ':'
                || decimals > 6
                || (length > TIMESTAMP_LENGTH && text.charAt(TIMESTAMP_LENGTH) != '.')) {
            return NOT_ISO;
        }
        int hour = digits(text, 11, 13);
        int minute = digits(text, 14, 16);
        int second = digits(text, 17, 19);
        int fraction = digits(text, length - decimals, length);
        if ((hour | minute | second | fraction) < 0 || hour > 23 || minute > 59 || second > 59) {
            return NOT_ISO;
        }
        return day * DAY
                + hour * HOUR
                + minute * MINUTE
                + second * SECOND
                + fraction * Decimals.powerOfTen(6 - decimals);
    }

    /** The number in a range of the text, or -1. */
    private static int digits(String text, int from, int to) {
        int value = 0;
        for (int i = from; i < to; i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            value = value * 10 + digit;
        }
        return value;
    }
}
