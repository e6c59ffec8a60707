package dev.tufa.functions.text;

import dev.tufa.functions.BaseType;
import dev.tufa.functions.Errors;
import dev.tufa.functions.number.NumberText;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Builds text from values, and takes it apart at separators. */
public final class Phrases {
    public static final String SIGNATURES = """
            concat(printed...) text! safe
            concat_ws(text, printed...) text safe
            format(text) text
            format(text, printed...) text
            quote_ident(text) text safe
            quote_literal(printed) text safe
            quote_nullable(printed) text! safe
            replace(text, text, text) text safe
            split_part(text, text, int4) text vetted
            string_to_array(text, text) text[] safe
            string_to_array(text, text, text) text[] safe
            string_to_table(text, text) text set
            string_to_table(text, text, text) text? set
            """;

    private static final Pattern CONVERSION = Pattern.compile(
            "%(?:(?<position>\\d{1,9})\\$)?(?<left>-*)(?<width>\\d{1,9}|\\*)?(?<type>.?)", Pattern.DOTALL);
    private static final Pattern PLAIN_NAME = Pattern.compile("[a-z_][a-z0-9_]*");
    private static final Set<String> RESERVED = Set.of(("all analyze and any array as asc between both case cast check"
                    + " collate column constraint create cross current_date current_time current_timestamp default desc"
                    + " distinct do else end except exists false fetch for foreign from full grant group having ilike in"
                    + " inner intersect interval into is join lateral leading left like limit natural not null offset on"
                    + " only or order outer position primary references returning right row select similar some table"
                    + " then time timestamp to trailing true union unique user using values when where window with")
            .split(" ", -1));

    private Phrases() {}

    public static String concat(@Nullable Object[] texts) {
        return concatWs("", texts);
    }

    public static String concatWs(String separator, @Nullable Object[] texts) {
        StringJoiner joined = new StringJoiner(separator);
        for (Object text : texts) {
            if (text != null) {
                joined.add((String) text);
            }
        }
        return joined.toString();
    }

    public static String format(String template) {
        return format(template, new Object[0]);
    }

    public static String format(String template, @Nullable Object[] texts) {
        StringBuilder result = new StringBuilder();
        Matcher conversion = CONVERSION.matcher(template);
        int next = 0;
        while (conversion.find()) {
            String text = "%";
            if (!conversion.group().equals("%%")) {
                String size = conversion.group("width");
                size = "*".equals(size) ? argument(texts, next++) : size;
                long width = size == null ? 0 : NumberText.parseInteger(size, BaseType.INT4);
                next = conversion.group("position") == null ? next : Integer.parseInt(conversion.group("position")) - 1;
                text = convert(conversion.group("type"), argument(texts, next++));
                long length = Math.max(Math.abs(width), Texts.length(text));
                text = width < 0 || !conversion.group("left").isEmpty()
                        ? Texts.rpad(text, length)
                        : Texts.lpad(text, length);
            }
            conversion.appendReplacement(result, Matcher.quoteReplacement(text));
        }
        return conversion.appendTail(result).toString();
    }

    private static @Nullable String argument(@Nullable Object[] texts, int index) {
        if (index < 0 || index >= texts.length) {
            throw Errors.invalidParameter("format() has no argument " + (index + 1));
        }
        return (String) texts[index];
    }

    private static String convert(String type, @Nullable String text) {
        return switch (type) {
            case "s" -> text == null ? "" : text;
            case "L" -> quoteNullable(text);
            case "I" -> {
                if (text == null) {
                    throw new TufaException(
                            SqlState.NULL_VALUE_NOT_ALLOWED, "null values cannot be formatted as an SQL identifier");
                }
                yield quoteIdent(text);
            }
            default -> throw Errors.invalidParameter("unrecognized format() type specifier \"" + type + "\"");
        };
    }

    public static String quoteIdent(String name) {
        return PLAIN_NAME.matcher(name).matches() && !RESERVED.contains(name)
                ? name
                : '"' + name.replace("\"", "\"\"") + '"';
    }

    public static String quoteLiteral(String text) {
        return (text.contains("\\") ? "E'" : "'") + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    public static String quoteNullable(@Nullable Object text) {
        return text == null ? "NULL" : quoteLiteral((String) text);
    }

    public static String replace(String text, String from, String to) {
        return from.isEmpty() ? text : text.replace(from, to);
    }

    public static String splitPart(String text, String separator, long number) {
        if (number == 0) {
            throw Errors.invalidParameter("field position must not be zero");
        }
        if (number < 0 || separator.isEmpty()) {
            List<String> parts = split(text, separator);
            long index = number > 0 ? number - 1 : parts.size() + number;
            return index >= 0 && index < parts.size() ? parts.get((int) index) : "";
        }
        int start = 0;
        for (long skipped = 1; skipped < number; skipped++) {
            int end = text.indexOf(separator, start);
            if (end < 0) {
                return "";
            }
            start = end + separator.length();
        }
        int end = text.indexOf(separator, start);
        return text.substring(start, end < 0 ? text.length() : end);
    }

    private static List<String> split(String text, String separator) {
        List<String> parts = new ArrayList<>();
        int start = 0;
        for (int end = separator.isEmpty() ? -1 : text.indexOf(separator);
                end >= 0;
                end = text.indexOf(separator, start)) {
            parts.add(text.substring(start, end));
            start = end + separator.length();
        }
        parts.add(text.substring(start));
        return parts;
    }

    public static @Nullable List<@Nullable Object> stringToArray(@Nullable Object text, @Nullable Object separator) {
        return stringToArray(text, separator, null);
    }

    /** With no separator, splits into characters. */
    public static @Nullable List<@Nullable Object> stringToArray(
            @Nullable Object value, @Nullable Object separator, @Nullable Object nullText) {
        if (!(value instanceof String text)) {
            return null;
        }
        List<String> parts = separator == null || text.isEmpty()
                ? text.codePoints().mapToObj(Character::toString).toList()
                : split(text, (String) separator);
        if (nullText == null) {
            return Collections.unmodifiableList(parts);
        }
        List<@Nullable Object> elements = new ArrayList<>();
        parts.forEach(part -> elements.add(part.equals(nullText) ? null : part));
        return Collections.unmodifiableList(elements);
    }

    public static @Nullable Iterator<?> stringToTable(@Nullable Object text, @Nullable Object separator) {
        return stringToTable(text, separator, null);
    }

    public static @Nullable Iterator<?> stringToTable(
            @Nullable Object text, @Nullable Object separator, @Nullable Object nullText) {
        List<@Nullable Object> parts = stringToArray(text, separator, nullText);
        return parts == null ? null : parts.iterator();
    }
}
