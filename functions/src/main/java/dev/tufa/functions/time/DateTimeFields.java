package dev.tufa.functions.time;

import static dev.tufa.functions.time.Calendars.DAY;
import static dev.tufa.functions.time.Calendars.HOUR;
import static dev.tufa.functions.time.Calendars.MINUTE;
import static dev.tufa.functions.time.Calendars.SECOND;

import dev.tufa.functions.Errors;
import dev.tufa.spi.TufaException;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The fields of a date or time written in any of PostgreSQL's usual forms; an ambiguous date is month, day, year. */
final class DateTimeFields {
    private static final Pattern TOKEN = Pattern.compile("[\\s,]*(?:"
            + "t?(?<hour>\\d{1,9}):(?<minute>\\d{1,9})(?::(?<second>\\d{1,9})(?<fraction>\\.\\d*)?)?"
            + "|(?<sign>[+-])(?<offset>\\d{1,2}(?::\\d\\d){1,2}|\\d{1,4})"
            + "|(?<date>(?:\\d{1,9}|[a-z]{3,9})([-/.])(?:\\d{1,3}|[a-z]{3,9})\\8\\d{1,9})"
            + "|t?(?<number>\\d{1,9})(?<decimals>\\.\\d+)?"
            + "|(?<word>[a-z]+(?:/[a-z_/+\\-\\d]+|[+-]\\d[\\d:]*)?))");
    private static final int MAX_OFFSET_HOURS = 15;

    private final String text;
    private final String type;
    private final List<String> numbers = new ArrayList<>();
    private int namedMonth;
    private long time = -1;
    private boolean beforeChrist;
    private @Nullable ZoneId zone;

    DateTimeFields(String text, String type) {
        this.text = text;
        this.type = type;
        String lower = text.trim().toLowerCase(Locale.ROOT);
        Matcher token = TOKEN.matcher(lower);
        for (int at = 0; at < lower.length(); at = token.end()) {
            if (!token.region(at, lower.length()).lookingAt()) {
                throw invalid();
            }
            read(token);
        }
    }

    private void read(Matcher token) {
        if (token.group("hour") != null) {
            setTime(token.group("hour"), token.group("minute"), token.group("second"), token.group("fraction"));
        } else if (token.group("sign") != null) {
            setOffset(token.group("sign").equals("-") ? -1 : 1, token.group("offset"));
        } else if (token.group("date") != null) {
            for (String part : token.group("date").split("[-/.]", -1)) {
                readDatePart(part);
            }
        } else if (token.group("number") != null) {
            readNumber(token.group("number"), token.group("decimals"));
        } else {
            readWord(token.group("word"));
        }
    }

    private void readDatePart(String part) {
        if (Character.isDigit(part.charAt(0))) {
            numbers.add(part);
        } else if (!readMonth(part)) {
            throw invalid();
        }
    }

    /** A bare number is a part of the date, a whole date such as 19990108, or after the date a time such as 040506. */
    private void readNumber(String digits, @Nullable String fraction) {
        int length = digits.length();
        if ((hasDate() || type.equals("time")) && (length == 4 || length == 6)) {
            setTime(digits.substring(0, 2), digits.substring(2, 4), length == 6 ? digits.substring(4) : null, fraction);
        } else if (fraction != null) {
            throw invalid();
        } else if (numbers.isEmpty() && namedMonth == 0 && (length == 6 || length == 8)) {
            String year = digits.substring(0, length - 4);
            numbers.add(length == 6 ? String.valueOf(fullYear(year)) : year);
            numbers.add(digits.substring(length - 4, length - 2));
            numbers.add(digits.substring(length - 2));
        } else {
            numbers.add(digits);
        }
    }

    private void readWord(String word) {
        switch (word) {
            case "am", "pm" -> {
                if (time < 0 || time >= 13 * HOUR) {
                    throw time < 0 ? invalid() : outOfRange();
                }
                time = time % (12 * HOUR) + (word.equals("pm") ? 12 * HOUR : 0);
            }
            case "bc", "ad" -> beforeChrist = word.equals("bc");
            case "at", "on" -> {}
            case "allballs" -> time = 0;
            case "epoch" -> {
                numbers.addAll(List.of("1970", "1", "1"));
                zone = ZoneOffset.UTC;
            }
            case "infinity", "now", "today", "tomorrow", "yesterday" ->
                throw Errors.unsupported("\"" + word + "\" is not supported as a " + type + " here");
            default -> {
                if (!readMonth(word) && find(DayOfWeek.values(), word) == 0) {
                    zone = word.contains("/") ? Zones.named(word) : Zones.find(word);
                    if (zone == null) {
                        throw invalid();
                    }
                }
            }
        }
    }

    private boolean readMonth(String word) {
        int month = namedMonth == 0 ? find(Month.values(), word) : 0;
        namedMonth = Math.max(namedMonth, month);
        return month > 0;
    }

    /** The position, from 1, of the English name that a word spells or abbreviates; else 0. */
    private static int find(Enum<?>[] names, String word) {
        for (int i = 0; i < names.length && word.length() >= 3; i++) {
            if (names[i].name().toLowerCase(Locale.ROOT).startsWith(word)) {
                return i + 1;
            }
        }
        return 0;
    }

    private void setTime(String hours, String minutes, @Nullable String seconds, @Nullable String fraction) {
        if (time >= 0) {
            throw invalid();
        }
        long minute = Long.parseLong(minutes);
        long second = seconds == null ? 0 : Long.parseLong(seconds);
        long micros = fraction == null ? 0 : (long) Math.rint(Double.parseDouble("0" + fraction) * SECOND);
        time = Long.parseLong(hours) * HOUR + minute * MINUTE + second * SECOND + micros;
        if (minute > 59 || second > 60 || time > DAY) {
            throw outOfRange();
        }
    }

    private void setOffset(int sign, String offset) {
        boolean joined = offset.indexOf(':') < 0 && offset.length() > 2;
        int cut = offset.length() - 2;
        String[] parts = (joined ? offset.substring(0, cut) + ":" + offset.substring(cut) : offset).split(":", -1);
        int seconds = 0;
        for (int i = 0; i < 3; i++) {
            int part = i < parts.length ? Integer.parseInt(parts[i]) : 0;
            if (part > (i == 0 ? MAX_OFFSET_HOURS : 59)) {
                throw outOfRange();
            }
            seconds = seconds * 60 + part;
        }
        if (zone != null || (!hasDate() && !hasTime())) {
            throw invalid();
        }
        zone = ZoneOffset.ofTotalSeconds(sign * seconds);
    }

    private boolean hasDate() {
        return numbers.size() == (namedMonth == 0 ? 3 : 2);
    }

    boolean hasTime() {
        return time >= 0;
    }

    long time() {
        return Math.max(time, 0);
    }

    long day() {
        if (!hasDate()) {
            throw invalid();
        }
        boolean yearFirst = numbers.get(0).length() > 2;
        String written = numbers.get(yearFirst ? 0 : numbers.size() - 1);
        long year = beforeChrist ? 1 - Long.parseLong(written) : fullYear(written);
        int month = namedMonth > 0 ? namedMonth : Integer.parseInt(numbers.get(yearFirst ? 1 : 0));
        int day = Integer.parseInt(numbers.get(numbers.size() - (yearFirst ? 1 : 2)));
        if (year == (beforeChrist ? 1 : 0) || !Calendars.isDate(year, month, day)) {
            throw outOfRange();
        }
        return Calendars.day(year, month, day);
    }

    private static long fullYear(String digits) {
        long year = Long.parseLong(digits);
        return digits.length() > 2 ? year : year + (year < 70 ? 2000 : 1900);
    }

    long timestamp() {
        return Calendars.timestamp(day(), time());
    }

    ZoneId zoneOr(ZoneId defaultZone) {
        return zone == null ? defaultZone : zone;
    }

    private TufaException invalid() {
        return Errors.invalidDateTime(type, text);
    }

    private TufaException outOfRange() {
        return Errors.dateTimeOverflow("date/time field value out of range: \"" + text + "\"");
    }
}
