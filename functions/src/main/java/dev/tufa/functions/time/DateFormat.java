package dev.tufa.functions.time;

import static dev.tufa.functions.time.Calendars.HOUR;
import static dev.tufa.functions.time.Calendars.MINUTE;
import static dev.tufa.functions.time.Calendars.SECOND;

import dev.tufa.functions.RunContext;
import dev.tufa.functions.number.Decimals;
import dev.tufa.functions.text.Templates;
import dev.tufa.functions.text.Texts;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A template of {@code to_char}, {@code to_date} and {@code to_timestamp}, such as {@code YYYY-MM-DD HH24:MI}. */
public final class DateFormat {
    public static final String SIGNATURES = """
            to_char(timestamp, text) text? safe
            to_char(timestamptz, text) text? = instantToChar safe
            to_char(interval, text) text? = intervalToChar
            to_date(text, text) date
            to_timestamp(text, text) timestamptz
            """;

    /** A keyword comes before those that begin it. */
    private static final List<String> KEYWORDS =
            List.of(("FM FX TM TH A.D. A.M. B.C. P.M. AD AM BC PM CC DAY DDD DD DY D"
                            + " FF1 FF2 FF3 FF4 FF5 FF6 HH24 HH12 HH IDDD ID IW IYYY IYY IY I J MI MM MONTH MON MS OF Q RM SSSSS"
                            + " SSSS SS TZH TZM TZ US WW W Y,YYY YYYY YYY YY Y")
                    .split(" ", -1));

    private static final List<String> MERIDIEMS = List.of("AM", "PM", "A.M.", "P.M.");
    private static final int NAME_WIDTH = 9;

    /**
     * A keyword or literal with its modifiers.
     *
     * @param unpadded whether FM stands before it
     * @param ordinal the TH after it
     */
    record Item(Templates.Part part, boolean unpadded, Templates.@Nullable Part ordinal) {}

    /** What is written: a day and a time, perhaps in a zone; or an interval, whose time may be any length. */
    private record Moment(
            long day,
            long time,
            @Nullable Interval interval,
            @Nullable ZoneId zone,
            long instant) {}

    private final List<Item> items = new ArrayList<>();

    private DateFormat(String template) {
        boolean unpadded = false;
        for (Templates.Part part : Templates.split(template, KEYWORDS)) {
            String keyword = part.keyword();
            Item last = items.isEmpty() ? null : items.get(items.size() - 1);
            if (keyword.equals("FM") || keyword.equals("TM")) {
                unpadded = true;
            } else if (keyword.equals("TH")
                    && last != null
                    && !last.part().keyword().isEmpty()) {
                items.set(items.size() - 1, new Item(last.part(), last.unpadded(), part));
            } else if (!keyword.equals("FX")) {
                items.add(new Item(keyword.equals("TH") ? new Templates.Part("", part.text()) : part, unpadded, null));
                unpadded = false;
            }
        }
    }

    public static DateFormat of(String template) {
        return new DateFormat(template);
    }

    public static long toDate(String text, DateFormat format) {
        return Calendars.checkDate(new TemplateReader(text, format.items).day());
    }

    public static long toTimestamp(String text, DateFormat format, RunContext context) {
        return new TemplateReader(text, format.items).instant(context.zone());
    }

    public static @Nullable String toChar(long timestamp, DateFormat format) {
        return format.write(new Moment(Calendars.dayOf(timestamp), Calendars.timeOf(timestamp), null, null, 0));
    }

    public static @Nullable String instantToChar(long instant, DateFormat format, RunContext context) {
        long local = Zones.toLocal(instant, context.zone());
        return format.write(new Moment(Calendars.dayOf(local), Calendars.timeOf(local), null, context.zone(), instant));
    }

    public static @Nullable String intervalToChar(Interval interval, DateFormat format) {
        return format.write(new Moment(0, interval.micros(), interval, null, 0));
    }

    private @Nullable String write(Moment moment) {
        StringBuilder text = new StringBuilder();
        for (Item item : items) {
            String keyword = item.part().keyword();
            int width = width(keyword);
            if (width == 0) {
                text.append(keyword.isEmpty() ? item.part().text() : item.part().inCase(word(item, moment)));
                continue;
            }
            long number = number(keyword, moment);
            boolean unpadded = item.unpadded() && !isFraction(keyword);
            DateTimeText.pad(text.append(number < 0 ? "-" : ""), Math.abs(number), unpadded ? 0 : width);
            if (keyword.equals("Y,YYY")) {
                text.insert(Math.max(text.length() - 3, 0), ',');
            }
            if (item.ordinal() != null) {
                text.append(item.ordinal().inCase(Templates.ordinalSuffix(Long.toString(number))));
            }
        }
        return items.isEmpty() ? null : text.toString();
    }

    static boolean isFraction(String keyword) {
        return keyword.equals("MS") || keyword.equals("US") || keyword.startsWith("FF");
    }

    /** How many digits a keyword for a number has; zero for any other. */
    static int width(String keyword) {
        return switch (keyword) {
            case "D", "ID", "W", "Q", "Y", "I", "J", "SSSS", "SSSSS" -> 1;
            case "HH", "HH12", "HH24", "MI", "SS", "DD", "MM", "WW", "IW", "CC", "YY", "IY", "TZM" -> 2;
            case "MS", "DDD", "IDDD", "YYY", "IYY" -> 3;
            case "YYYY", "IYYY", "Y,YYY" -> 4;
            case "US" -> 6;
            default -> keyword.startsWith("FF") ? keyword.charAt(2) - '0' : 0;
        };
    }

    private static long number(String keyword, Moment moment) {
        long time = moment.time();
        if (isFraction(keyword)) {
            return time % SECOND / Decimals.powerOfTen(6 - width(keyword));
        }
        return switch (keyword) {
            case "HH24" -> time / HOUR;
            case "HH", "HH12" -> time / HOUR % 12 == 0 ? 12 : time / HOUR % 12;
            case "MI" -> time % HOUR / MINUTE;
            case "SS" -> time % MINUTE / SECOND;
            case "SSSS", "SSSSS" -> time / SECOND;
            case "TZM" -> Math.abs(offset(moment)) / 60 % 60;
            default ->
                moment.interval() == null ? ofDay(keyword, moment.day()) : ofInterval(keyword, moment.interval());
        };
    }

    private static long ofDay(String keyword, long day) {
        return switch (keyword) {
            case "DD" -> Calendars.dayOfMonth(day);
            case "MM" -> Calendars.month(day);
            case "DDD" -> Calendars.dayOfYear(day);
            case "IDDD" -> (Calendars.isoWeek(day) - 1) * 7L + Calendars.isoDayOfWeek(day);
            case "D" -> Extraction.ofDate(Field.DOW, day) + 1;
            case "ID" -> Calendars.isoDayOfWeek(day);
            case "W" -> (Calendars.dayOfMonth(day) + 6) / 7;
            case "WW" -> (Calendars.dayOfYear(day) + 6) / 7;
            case "IW" -> Calendars.isoWeek(day);
            case "Q" -> Extraction.ofDate(Field.QUARTER, day);
            case "CC" -> Extraction.ofDate(Field.CENTURY, day);
            case "J" -> Calendars.julianDay(day);
            default ->
                lastDigits(
                        keyword,
                        Math.abs(Extraction.ofDate(keyword.startsWith("I") ? Field.ISOYEAR : Field.YEAR, day)));
        };
    }

    private static long lastDigits(String keyword, long year) {
        return keyword.length() < 4 ? year % Decimals.powerOfTen(keyword.length()) : year;
    }

    private static long ofInterval(String keyword, Interval interval) {
        return switch (keyword) {
            case "DD" -> interval.days();
            case "DDD" -> (long) interval.months() * Calendars.DAYS_PER_MONTH + interval.days();
            case "MM" -> interval.months() % 12;
            case "YYYY", "YYY", "YY", "Y" -> lastDigits(keyword, interval.months() / 12);
            default -> throw notForIntervals();
        };
    }

    private static String word(Item item, Moment moment) {
        String keyword = item.part().keyword();
        if (MERIDIEMS.contains(keyword)) {
            return (moment.time() / HOUR % 24 < 12 ? "A" : "P") + keyword.substring(1);
        }
        if (moment.interval() != null) {
            throw notForIntervals();
        }
        long day = moment.day();
        String month = Month.of(Calendars.month(day)).name();
        String weekday = DayOfWeek.of(Calendars.isoDayOfWeek(day)).name();
        return switch (keyword) {
            case "MONTH" -> padded(month, item, NAME_WIDTH);
            case "MON" -> month.substring(0, 3);
            case "DAY" -> padded(weekday, item, NAME_WIDTH);
            case "DY" -> weekday.substring(0, 3);
            case "RM" -> padded(Templates.roman(Calendars.month(day)), item, 4);
            case "AD", "BC" -> Calendars.year(day) > 0 ? "AD" : "BC";
            case "A.D.", "B.C." -> Calendars.year(day) > 0 ? "A.D." : "B.C.";
            case "OF" -> DateTimeText.offset(offset(moment));
            case "TZH" -> DateTimeText.offset(offset(moment)).substring(0, 3);
            default -> zoneName(moment);
        };
    }

    private static String padded(String name, Item item, int width) {
        return item.unpadded() ? name : Texts.rpad(name, width);
    }

    private static int offset(Moment moment) {
        return moment.zone() == null ? 0 : Zones.offsetSeconds(moment.instant(), moment.zone());
    }

    private static String zoneName(Moment moment) {
        ZoneId zone = moment.zone();
        if (zone == null || zone instanceof ZoneOffset) {
            return zone == null ? "" : offset(moment) == 0 ? "UTC" : DateTimeText.offset(offset(moment));
        }
        return DateTimeFormatter.ofPattern("zzz", Locale.US)
                .format(Calendars.toInstant(moment.instant()).atZone(zone));
    }

    private static TufaException notForIntervals() {
        return new TufaException(
                SqlState.INVALID_DATETIME_FORMAT, "invalid format specification for an interval value");
    }
}
