package dev.tufa.adapters.files;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** COPY's options for a CSV file, checked. */
public final class CsvOptions {
    /** What the file's first line is. */
    enum Header {
        UNSTATED,
        ABSENT,
        PRESENT,
        /** Present, and it must name the columns. */
        MATCH
    }

    /** How to read a date such as 01/02/2024. */
    enum DateStyle {
        UNSTATED,
        DMY,
        MDY
    }

    private static final List<String> NAMES = List.of(
            "format",
            "header",
            "delimiter",
            "null",
            "quote",
            "escape",
            "encoding",
            "force_null",
            "force_not_null",
            "force_quote",
            "skip",
            "datestyle",
            "decimal_separator",
            "overwrite");

    private final Map<String, String> given;
    final Header header;
    final char quote;
    final String nullText;
    final Charset encoding;
    final int skip;
    final DateStyle dateStyle;
    final char decimalSeparator;
    final boolean overwrite;
    private final @Nullable Character delimiter;

    private CsvOptions(Map<String, String> given) {
        this.given = Map.copyOf(given);
        header = header();
        quote = character("quote", '"');
        nullText = given.getOrDefault("null", "");
        encoding = encoding(given.get("encoding"));
        skip = skip();
        dateStyle = dateStyle();
        decimalSeparator = character("decimal_separator", '.');
        overwrite = given.containsKey("overwrite") && truth("overwrite");
        delimiter = given.containsKey("delimiter") ? character("delimiter", ',') : null;
    }

    /** Reads options by their lower-case names. A list of columns is joined by commas. */
    public static CsvOptions parse(Map<String, String> options) {
        for (String name : options.keySet()) {
            if (!NAMES.contains(name)) {
                throw new TufaException(
                        SqlState.SYNTAX_ERROR,
                        "option \"%s\" not recognized; COPY takes %s".formatted(name, String.join(", ", NAMES)));
            }
        }
        String format = options.getOrDefault("format", "csv");
        if (!format.equalsIgnoreCase("csv")) {
            throw new TufaException(
                    SqlState.FEATURE_NOT_SUPPORTED, "COPY format \"" + format + "\" is not supported; use csv");
        }
        CsvOptions parsed = new CsvOptions(options);
        parsed.checkTogether();
        return parsed;
    }

    private void checkTogether() {
        char separator = delimiter == null ? ',' : delimiter;
        if (character("escape", quote) != quote) {
            throw new TufaException(
                    SqlState.FEATURE_NOT_SUPPORTED, "COPY supports no ESCAPE other than the quote, written twice");
        } else if (separator == quote) {
            throw invalid("delimiter", "must differ from the quote");
        } else if (nullText.chars().anyMatch(c -> c == separator || c == quote || c == '\n' || c == '\r')) {
            throw invalid("null", "must not hold the delimiter, the quote or a line break");
        } else if (decimalSeparator != '.' && decimalSeparator != ',') {
            throw invalid("decimal_separator", "must be '.' or ','");
        }
    }

    /** The delimiter: as given, or else the one that the file's name implies. */
    char delimiter(String fileName) {
        boolean tabs = fileName.toLowerCase(Locale.ROOT).matches(".*\\.(tsv|tab)(\\.gz)?");
        return delimiter != null ? delimiter : tabs ? '\t' : ',';
    }

    /** For each of the columns, whether an option that takes a list of them, or a star, names it. */
    boolean[] marked(String option, List<String> columns) {
        boolean[] marks = new boolean[columns.size()];
        for (String name : Splitter.on(',').trimResults().omitEmptyStrings().split(given.getOrDefault(option, ""))) {
            boolean exact = columns.contains(name);
            boolean found = false;
            for (int i = 0; i < marks.length; i++) {
                boolean named = exact ? name.equals(columns.get(i)) : name.equalsIgnoreCase(columns.get(i));
                marks[i] |= named || name.equals("*");
                found |= named || name.equals("*");
            }
            if (!found) {
                throw invalid(option, "names \"" + name + "\", which is not among the columns copied");
            }
        }
        return marks;
    }

    private Header header() {
        if (!given.containsKey("header")) {
            return Header.UNSTATED;
        }
        return "match".equalsIgnoreCase(given.get("header"))
                ? Header.MATCH
                : truth("header") ? Header.PRESENT : Header.ABSENT;
    }

    private DateStyle dateStyle() {
        return switch (given.getOrDefault("datestyle", "").toLowerCase(Locale.ROOT)) {
            case "" -> DateStyle.UNSTATED;
            case "dmy" -> DateStyle.DMY;
            case "mdy" -> DateStyle.MDY;
            default -> throw invalid("datestyle", "must be 'dmy' or 'mdy'");
        };
    }

    private int skip() {
        Integer lines = Ints.tryParse(given.getOrDefault("skip", "0"));
        if (lines == null || lines < 0) {
            throw invalid("skip", "must be a number of lines");
        }
        return lines;
    }

    private boolean truth(String option) {
        return switch (given.getOrDefault(option, "").toLowerCase(Locale.ROOT)) {
            case "", "true", "on", "1" -> true;
            case "false", "off", "0" -> false;
            default -> throw invalid(option, "must be true or false");
        };
    }

    private char character(String option, char otherwise) {
        String text = given.getOrDefault(option, String.valueOf(otherwise));
        if (text.equals("\\t")) {
            return '\t';
        } else if (text.length() != 1 || "\r\n\0".contains(text)) {
            throw invalid(option, "must be a single character, and not a line break");
        }
        return text.charAt(0);
    }

    /** Takes Java's names and PostgreSQL's. */
    private static Charset encoding(@Nullable String name) {
        try {
            return name == null
                    ? StandardCharsets.UTF_8
                    : Charset.forName(name.replaceFirst("(?i)^win(\\d+)$", "windows-$1"));
        } catch (IllegalArgumentException e) {
            throw invalid("encoding", "names no known encoding: \"" + name + "\"");
        }
    }

    private static TufaException invalid(String option, String complaint) {
        return new TufaException(
                SqlState.INVALID_PARAMETER_VALUE, "COPY option " + option.toUpperCase(Locale.ROOT) + " " + complaint);
    }
}
