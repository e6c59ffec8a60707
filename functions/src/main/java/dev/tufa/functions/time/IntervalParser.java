package dev.tufa.functions.time;

import dev.tufa.functions.Errors;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads intervals: {@code 1 year 2 days ago}, {@code 1-2}, {@code 3 04:05:06} and ISO 8601's {@code P1Y2DT3H}. */
public final class IntervalParser {
    private static final String NUMBER = "[+-]?(?:\\d{1,20}\\.?\\d{0,30}|\\.\\d{1,30})";
    private static final Pattern TOKEN = Pattern.compile("[\\s,@]*(?:"
            + "(?<clock>[+-]?\\d{1,20}):(?<second>\\d{1,2}(?:\\.\\d{0,30})?)(?::(?<third>\\d{1,2}(?:\\.\\d{0,30})?))?"
            + "|(?<years>[+-]?\\d{1,20})-(?<months>\\d{1,2})(?![\\d.])"
            + "|(?<ago>ago)"
            + "|(?<number>" + NUMBER + ")\\s*(?<unit>(?!ago)[a-z]+)?)");
    private static final Pattern ISO_TOKEN = Pattern.compile("(?<time>t)|(?<number>" + NUMBER + ")(?<unit>[ymwdhs])");

    private final String text;
    private final Set<Field> seen = EnumSet.noneOf(Field.class);
    private BigDecimal months = BigDecimal.ZERO;
    private BigDecimal days = BigDecimal.ZERO;
    private BigDecimal micros = BigDecimal.ZERO;
    private boolean ago;

    private IntervalParser(String text) {
        this.text = text;
    }

    /** The units are those after the literal, as in {@code '1:30' MINUTE TO SECOND}; finer fields are dropped. */
    public static Interval parse(String text, @Nullable String fromUnit, @Nullable String toUnit) {
        String finest = toUnit != null ? toUnit : fromUnit;
        Field last = finest == null ? Field.SECOND : Field.of(finest);
        IntervalParser parser = new IntervalParser(text);
        String lower = text.trim().toLowerCase(Locale.ROOT).replace("- ", "-").replace("+ ", "+");
        if (lower.startsWith("p")) {
            parser.readIso(lower);
        } else {
            parser.readWords(lower, last, "minute".equals(fromUnit) && last == Field.SECOND);
        }
        Interval interval = parser.result();
        return last == Field.SECOND || last == Field.WEEK ? interval : Intervals.truncate(last, interval);
    }

    private void readWords(String lower, Field last, boolean minutesFirst) {
        Matcher token = TOKEN.matcher(lower);
        for (int at = 0; at < lower.length(); at = token.end()) {
            if (!token.region(at, lower.length()).lookingAt()) {
                throw invalid();
            }
            if (token.group("clock") != null) {
                readClock(token, minutesFirst);
            } else if (token.group("years") != null) {
                add(token.group("years"), Field.YEAR);
                addPart(token.group("years"), token.group("months"), Field.MONTH, 12);
            } else if (token.group("ago") != null) {
                ago = true;
            } else if (token.group("unit") != null) {
                add(token.group("number"), Field.find(token.group("unit")));
            } else {
                // A bare number counts days before a time of day, and otherwise the finest unit.
                add(token.group("number"), token.end() < lower.length() && !lower.endsWith("ago") ? Field.DAY : last);
            }
        }
    }

    private void readClock(Matcher token, boolean minutesFirst) {
        String first = token.group("clock");
        String second = token.group("second");
        String third = token.group("third");
        boolean fromMinutes = third == null && (minutesFirst || second.contains("."));
        add(first, fromMinutes ? Field.MINUTE : Field.HOUR);
        addPart(first, second, fromMinutes ? Field.SECOND : Field.MINUTE, fromMinutes ? 61 : 60);
        if (third != null) {
            addPart(first, third, Field.SECOND, 61);
        }
    }

    /** Adds a later part of a group, such as the minutes of a time, which takes the sign of the first. */
    private void addPart(String first, String part, Field unit, int limit) {
        if (Double.parseDouble(part) >= limit) {
            throw outOfRange();
        }
        add(first.startsWith("-") ? "-" + part : part, unit);
    }

    private void readIso(String lower) {
        Matcher token = ISO_TOKEN.matcher(lower);
        boolean time = false;
        for (int at = 1; at < lower.length(); at = token.end()) {
            if (!token.region(at, lower.length()).lookingAt()) {
                throw invalid();
            }
            time |= token.group("time") != null;
            String unit = token.group("unit");
            if (unit != null) {
                add(token.group("number"), unit.equals("m") && !time ? Field.MONTH : Field.find(unit));
            }
        }
    }

    /** A fraction of a month spills into days, and of a day into time; one of a year is rounded to months. */
    private void add(String number, @Nullable Field unit) {
        if (unit == null || unit.micros + unit.months == 0 || !seen.add(unit)) {
            throw invalid();
        }
        BigDecimal count = new BigDecimal(number);
        if (unit.months > 1) {
            months = months.add(times(count, unit.months).setScale(0, RoundingMode.HALF_EVEN));
        } else if (unit == Field.MONTH) {
            months = months.add(whole(count));
            addDays(times(count.subtract(whole(count)), Calendars.DAYS_PER_MONTH));
        } else if (unit.isTimeOfDay()) {
            micros = micros.add(times(count, unit.micros));
        } else {
            addDays(times(count, unit.micros / Calendars.DAY));
        }
    }

    private void addDays(BigDecimal count) {
        days = days.add(whole(count));
        micros = micros.add(times(count.subtract(whole(count)), Calendars.DAY));
    }

    private static BigDecimal whole(BigDecimal count) {
        return count.setScale(0, RoundingMode.DOWN);
    }

    private static BigDecimal times(BigDecimal count, long factor) {
        return count.multiply(BigDecimal.valueOf(factor));
    }

    private Interval result() {
        if (seen.isEmpty()) {
            throw invalid();
        }
        try {
            long time = micros.setScale(0, RoundingMode.HALF_EVEN).longValueExact();
            Interval interval = new Interval(months.intValueExact(), days.intValueExact(), time);
            return ago ? Intervals.negate(interval) : interval;
        } catch (ArithmeticException tooLarge) {
            throw outOfRange();
        }
    }

    private TufaException invalid() {
        return Errors.invalidDateTime("interval", text);
    }

    private TufaException outOfRange() {
        return new TufaException(
                SqlState.INTERVAL_FIELD_OVERFLOW, "interval field value out of range: \"" + text + "\"");
    }
}
