package dev.tufa.functions.time;

import static dev.tufa.functions.time.Calendars.HOUR;
import static dev.tufa.functions.time.Calendars.MINUTE;
import static dev.tufa.functions.time.Calendars.SECOND;

import dev.tufa.functions.Errors;
import dev.tufa.functions.number.Decimals;
import dev.tufa.functions.text.Templates;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Reads text by a {@link DateFormat}. Blanks around fields are skipped, and any separator stands for any other. */
final class TemplateReader {
    private static final int MAX_DIGITS = 9;
    private static final List<String> MONTHS = names(Month.values());
    private static final List<String> WEEKDAYS = names(DayOfWeek.values());

    private final String text;

    /** The values read, each under the one keyword that stands for its field. */
    private final Map<String, Long> fields = new HashMap<>();

    private int at;

    TemplateReader(String text, List<DateFormat.Item> items) {
        this.text = text;
        for (int i = 0; i < items.size() && at < text.length(); i++) {
            DateFormat.Item item = items.get(i);
            String keyword = item.part().keyword();
            if (keyword.isEmpty()) {
                boolean separator =
                        !Character.isLetterOrDigit(item.part().text().charAt(0));
                at += separator && Character.isLetterOrDigit(text.charAt(at)) ? 0 : 1;
                continue;
            }
            skipBlanks();
            if (DateFormat.width(keyword) == 0) {
                readWord(keyword);
            } else {
                boolean adjoins = i + 1 < items.size()
                        && DateFormat.width(items.get(i + 1).part().keyword()) > 0;
                readNumber(keyword, adjoins && !item.unpadded() && item.ordinal() == null);
                at = Math.min(at + (item.ordinal() == null ? 0 : 2), text.length());
            }
            if (i + 1 < items.size() && !items.get(i + 1).part().text().equals(" ")) {
                skipBlanks();
            }
        }
    }

    private static List<String> names(Enum<?>[] values) {
        return Arrays.stream(values).map(Enum::name).toList();
    }

    private void skipBlanks() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
    }

    /** A number takes all the digits there are, unless another number follows it directly. */
    private long digits(String keyword, int most) {
        int start = at;
        while (at < text.length() && at - start < most && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
            at++;
        }
        if (at == start) {
            throw invalid(keyword);
        }
        return Long.parseLong(text, start, at, 10);
    }

    private void readNumber(String keyword, boolean fixedWidth) {
        int start = at;
        long value = digits(keyword, fixedWidth ? DateFormat.width(keyword) : MAX_DIGITS);
        int length = at - start;
        if (DateFormat.isFraction(keyword)) {
            fields.put("US", Decimals.roundedQuotient(value * SECOND, Decimals.powerOfTen(length)));
            return;
        }
        switch (keyword) {
            case "YYYY", "IYYY" -> fields.put("YYYY", value);
            case "YYY", "YY", "Y", "IYY", "IY", "I" -> fields.put("YYYY", length < 4 ? nearestYear(value) : value);
            case "Y,YYY" -> {
                at = Math.min(at + 1, text.length());
                fields.put("YYYY", value * 1000 + digits(keyword, 3));
            }
            case "HH" -> fields.put("HH12", value);
            case "SSSSS" -> fields.put("SSSS", value);
            default -> fields.put(keyword, value);
        }
    }

    /** The year nearest to 2020 that ends in these digits. */
    private static long nearestYear(long digits) {
        return digits + (digits < 70 ? 2000 : digits < 100 ? 1900 : digits < 520 ? 2000 : 1000);
    }

    private void readWord(String keyword) {
        switch (keyword) {
            case "MONTH" -> fields.put("MM", choose(keyword, MONTHS));
            case "MON" -> fields.put("MM", choose(keyword, abbreviated(MONTHS)));
            case "DAY" -> fields.put("ID", choose(keyword, WEEKDAYS));
            case "DY" -> fields.put("ID", choose(keyword, abbreviated(WEEKDAYS)));
            case "RM" ->
                fields.put(
                        "MM",
                        choose(
                                keyword,
                                IntStream.rangeClosed(1, 12)
                                        .mapToObj(Templates::roman)
                                        .toList()));
            case "AM", "PM" -> fields.put("PM", choose(keyword, List.of("AM", "PM")) - 1);
            case "A.M.", "P.M." -> fields.put("PM", choose(keyword, List.of("A.M.", "P.M.")) - 1);
            case "AD", "BC" -> fields.put("BC", choose(keyword, List.of("AD", "BC")) - 1);
            case "A.D.", "B.C." -> fields.put("BC", choose(keyword, List.of("A.D.", "B.C.")) - 1);
            case "TZH" -> {
                at += text.startsWith("+", at) || text.startsWith("-", at) ? 1 : 0;
                fields.put("sign", at > 0 && text.charAt(at - 1) == '-' ? -1L : 1L);
                fields.put("TZH", digits(keyword, 2));
            }
            default -> throw Errors.unsupported("formatting field \"" + keyword + "\" is only supported in to_char");
        }
    }

    private static List<String> abbreviated(List<String> names) {
        return names.stream().map(name -> name.substring(0, 3)).toList();
    }

    /** The position, from 1, of the longest word that the text goes on with. */
    private long choose(String keyword, List<String> words) {
        String longest = "";
        for (String word : words) {
            if (word.length() > longest.length() && text.regionMatches(true, at, word, 0, word.length())) {
                longest = word;
            }
        }
        if (longest.isEmpty()) {
            throw invalid(keyword);
        }
        at += longest.length();
        return words.indexOf(longest) + 1L;
    }

    private long field(String keyword, long otherwise) {
        return fields.getOrDefault(keyword, otherwise);
    }

    /** A part of a date that is missing, or zero, is the first. */
    private long ordinal(String keyword) {
        return Math.max(field(keyword, 1), 1);
    }

    long day() {
        long year = field("BC", 0) == 0 ? field("YYYY", 0) : 1 - field("YYYY", 1);
        if (fields.containsKey("J")) {
            return field("J", 0) - Calendars.julianDay(0);
        }
        if (fields.containsKey("IW") || fields.containsKey("IDDD")) {
            long fourth = Calendars.day(year, 1, 4);
            long monday = fourth - Calendars.isoDayOfWeek(fourth) + 1;
            return monday + (ordinal("IW") - 1) * 7 + ordinal(fields.containsKey("IDDD") ? "IDDD" : "ID") - 1;
        }
        if (fields.containsKey("WW") || fields.containsKey("DDD")) {
            long day = Calendars.day(year, 1, 1) + (ordinal("WW") - 1) * 7 + ordinal("DDD") - 1;
            requireInRange(day < Calendars.day(year + 1, 1, 1));
            return day;
        }
        long dayOfMonth = fields.containsKey("W") ? (ordinal("W") - 1) * 7 + 1 : ordinal("DD");
        requireInRange(Calendars.isDate(year, ordinal("MM"), dayOfMonth));
        return Calendars.day(year, (int) ordinal("MM"), (int) dayOfMonth);
    }

    long instant(ZoneId zone) {
        long hour = field("HH24", field("HH12", 0));
        if (fields.containsKey("HH12") || (fields.containsKey("PM") && fields.containsKey("HH24"))) {
            if (hour < 1 || hour > 12) {
                throw new TufaException(
                        SqlState.INVALID_DATETIME_FORMAT, "hour \"" + hour + "\" is invalid for the 12-hour clock");
            }
            hour = hour % 12 + 12 * field("PM", 0);
        }
        long time = hour * HOUR + field("MI", 0) * MINUTE + (field("SS", 0) + field("SSSS", 0)) * SECOND;
        requireInRange(time < Calendars.DAY && field("MI", 0) < 60 && field("SS", 0) < 60);
        long local = Calendars.timestamp(day(), time + field("US", 0));
        return fields.containsKey("TZH")
                ? local - field("sign", 1) * (field("TZH", 0) * HOUR + field("TZM", 0) * MINUTE)
                : Zones.toInstant(local, zone);
    }

    private void requireInRange(boolean inRange) {
        if (!inRange) {
            throw Errors.dateTimeOverflow("date/time field value out of range: \"" + text + "\"");
        }
    }

    private TufaException invalid(String keyword) {
        return new TufaException(
                SqlState.INVALID_DATETIME_FORMAT,
                "invalid value \"" + text.substring(at) + "\" for \"" + keyword + "\"");
    }
}
