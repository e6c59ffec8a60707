package dev.tufa.adapters.files;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options of COPY and of an external table, checked. */
public final class FileOptions implements Serializable {
    /** What the file's first line is. */
    public enum Header {
        UNSTATED,
        ABSENT,
        PRESENT,
        /** Present, and it must name the columns. */
        MATCH
    }

    /** How to read a date such as 01/02/2024. */
    public enum DateStyle {
        UNSTATED,
        DMY,
        MDY
    }

    /** What to do with a kind of row that a spreadsheet holds beside its data. */
    public enum Treatment {
        UNSTATED,
        KEEP,
        SKIP
    }

    private static final long serialVersionUID = 1;

    /** Each format takes the options of those above it, and more. */
    private static final List<String> OF_PARQUET = List.of("format", "overwrite", "freeze");

    private static final List<String> OF_JSON = and(OF_PARQUET, "encoding", "skip", "datestyle");
    private static final List<String> OF_TEXT = and(OF_JSON, "header", "delimiter", "null", "decimal_separator");
    private static final List<String> OF_CSV = and(
            OF_TEXT,
            "quote",
            "escape",
            "force_null",
            "force_not_null",
            "force_quote",
            "skip_spaces",
            "spreadsheet",
            "empty_rows",
            "totals");

    private final Map<String, String> given;
    private final @Nullable Format format;
    public final Header header;
    public final char quote;
    public final char escape;
    public final int skip;
    public final DateStyle dateStyle;
    public final char decimalSeparator;
    public final boolean skipSpaces;
    public final boolean spreadsheet;
    public final Treatment emptyRows;
    public final Treatment totals;
    final boolean overwrite;

    private FileOptions(Map<String, String> given) {
        this.given = Map.copyOf(given);
        format = states("format")
                ? Format.named(given.getOrDefault("format", "")).orElseThrow(this::unknownFormat)
                : null;
        header = header();
        quote = character("quote", '"');
        escape = character("escape", quote);
        skip = skip();
        dateStyle = dateStyle();
        decimalSeparator = character("decimal_separator", '.');
        skipSpaces = states("skip_spaces") && truth("skip_spaces") && delimiter("") != ' ';
        spreadsheet = states("spreadsheet") && truth("spreadsheet");
        emptyRows = treatment("empty_rows");
        totals = treatment("totals");
        overwrite = states("overwrite") && truth("overwrite");
    }

    private static List<String> and(List<String> names, String... more) {
        return Stream.concat(names.stream(), Stream.of(more)).toList();
    }

    /** Reads options by their lower-case names. A list of columns is joined by commas. */
    public static FileOptions parse(Map<String, String> options) {
        FileOptions parsed = new FileOptions(options);
        List<String> known = switch (parsed.format()) {
            case CSV -> OF_CSV;
            case TEXT -> OF_TEXT;
            case JSON -> OF_JSON;
            case PARQUET -> OF_PARQUET;
        };
        for (String name : options.keySet()) {
            if (!known.contains(name)) {
                throw new TufaException(
                        SqlState.SYNTAX_ERROR,
                        "option \"%s\" not recognized; the format %s takes %s"
                                .formatted(
                                        name,
                                        parsed.format().name().toLowerCase(Locale.ROOT),
                                        String.join(", ", known)));
            }
        }
        parsed.checkTogether();
        return parsed;
    }

    /** For data that a client sends or receives. */
    static FileOptions ofStream(Map<String, String> options) {
        FileOptions parsed = new FileOptions(options);
        return parsed.as(parsed.statedFormat().orElse(Format.TEXT));
    }

    /** With the format that is stated, or else the one that a file's name implies, or else CSV. */
    FileOptions ofFile(String fileName) {
        return as(statedFormat().or(() -> Format.ofFile(fileName)).orElse(Format.CSV));
    }

    FileOptions as(Format chosen) {
        return with("format", chosen.name());
    }

    public FileOptions with(String option, String value) {
        Map<String, String> changed = new HashMap<>(given);
        changed.put(option, value);
        return parse(changed);
    }

    /** With lines of delimiters alone left out, unless the options say otherwise. */
    public FileOptions skippingEmptyRows() {
        return format() == Format.CSV && emptyRows == Treatment.UNSTATED ? with("empty_rows", "skip") : this;
    }

    private void checkTogether() {
        char separator = delimiter("");
        if (format() == Format.CSV && (separator == quote || separator == escape)) {
            throw invalid("delimiter", "must differ from the quote and the escape");
        } else if (format() == Format.TEXT && String.valueOf(separator).matches("[\\\\.a-z0-9]")) {
            throw invalid("delimiter", "must not be a backslash, a point, a digit or a small letter");
        } else if (!allowsDelimiter(separator)
                || nullText().chars().anyMatch(c -> (c == quote && format() == Format.CSV) || c == '\n' || c == '\r')) {
            throw invalid("null", "must not hold the delimiter, the quote or a line break");
        } else if (decimalSeparator != '.' && decimalSeparator != ',') {
            throw invalid("decimal_separator", "must be '.' or ','");
        }
        encoding();
    }

    public boolean states(String option) {
        return given.containsKey(option);
    }

    Optional<Format> statedFormat() {
        return Optional.ofNullable(format);
    }

    public Format format() {
        return format == null ? Format.CSV : format;
    }

    private TufaException unknownFormat() {
        return new TufaException(
                SqlState.FEATURE_NOT_SUPPORTED,
                "format \"" + given.get("format") + "\" is not supported; use csv, text, json or parquet");
    }

    public boolean hasHeader() {
        return header == Header.PRESENT || header == Header.MATCH;
    }

    public String nullText() {
        return given.getOrDefault("null", format == Format.TEXT ? "\\N" : "");
    }

    /** The delimiter: as given, or else the one that the format or the file's name implies. */
    public char delimiter(String fileName) {
        boolean tabs =
                format == Format.TEXT || fileName.toLowerCase(Locale.ROOT).matches(".*\\.(tsv|tab)(\\.gz)?");
        return character("delimiter", tabs ? '\t' : ',');
    }

    public boolean allowsDelimiter(char delimiter) {
        return nullText().indexOf(delimiter) < 0;
    }

    /** For each of the columns, whether an option that takes a list of them, or a star, names it. */
    public boolean[] marked(String option, List<String> columns) {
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

    private Treatment treatment(String option) {
        return switch (given.getOrDefault(option, "").toLowerCase(Locale.ROOT)) {
            case "keep" -> Treatment.KEEP;
            case "skip" -> Treatment.SKIP;
            default -> {
                if (states(option)) {
                    throw invalid(option, "must be 'keep' or 'skip'");
                }
                yield Treatment.UNSTATED;
            }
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
    public Charset encoding() {
        String name = given.get("encoding");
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
                SqlState.INVALID_PARAMETER_VALUE, "option " + option.toUpperCase(Locale.ROOT) + " " + complaint);
    }
}
