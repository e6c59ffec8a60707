package dev.tufa.adapters.files;

import dev.tufa.adapters.files.CsvOptions.DateStyle;
import dev.tufa.functions.Types;
import dev.tufa.functions.Values;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.data.Layout;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;

/** Narrows down a column's type from its fields. A type is chosen only if it changes no value, so 00123 is text. */
final class ColumnGuess {
    private enum Kind {
        NUMBER,
        EXPONENT,
        BOOLEAN,
        DATE,
        TIMESTAMP,
        INSTANT,
        TIME,
        TEXT
    }

    private static final int MAX_DIGITS = 38;
    private static final int DOUBLE_DIGITS = 15;
    private static final int MONTHS = 12;
    private static final String CLOCK = "\\d{1,2}:\\d\\d(?::\\d\\d(?:\\.\\d{1,6})?)?";
    private static final Pattern EXPONENT = Pattern.compile("-?\\d(\\.\\d+[eE][-+]?|[eE][-+])\\d{1,3}");
    private static final Pattern TIME = Pattern.compile(CLOCK);
    private static final Pattern MOMENT =
            Pattern.compile("(?:\\d{4}[-/]\\d\\d?[-/]\\d\\d?|(\\d\\d?)[-/.](\\d\\d?)[-/.]\\d{4})([ T]" + CLOCK
                    + "(Z|[-+]\\d\\d(?::?\\d\\d)?)?)?");

    private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    private boolean text;
    private int wholeDigits;
    private int scale;

    /** The orders of day and month that all dates so far allow. */
    private final Set<DateStyle> dateStyles = EnumSet.of(DateStyle.DMY, DateStyle.MDY);

    private String yearLastDate = "";
    private long yearLastLine;

    void see(char[] buffer, int offset, int length, long line) {
        if (text || length == 0) {
            return;
        }
        Kind kind = isNumber(buffer, offset, offset + length)
                ? Kind.NUMBER
                : kindOf(new String(buffer, offset, length).strip(), line);
        kinds.add(kind);
        text = kind == Kind.TEXT;
    }

    /** Takes in what was seen further on. */
    void merge(ColumnGuess later) {
        kinds.addAll(later.kinds);
        wholeDigits = Math.max(wholeDigits, later.wholeDigits);
        scale = Math.max(scale, later.scale);
        dateStyles.retainAll(later.dateStyles);
        if (yearLastDate.isEmpty()) {
            yearLastDate = later.yearLastDate;
            yearLastLine = later.yearLastLine;
        }
    }

    private boolean isNumber(char[] buffer, int from, int to) {
        int start = from < to && buffer[from] == '-' ? from + 1 : from;
        int point = skipDigits(buffer, start, to);
        int end = point < to - 1 && buffer[point] == '.' ? skipDigits(buffer, point + 1, to) : point;
        if (end < to || point == start || (buffer[start] == '0' && point > start + 1)) {
            return false;
        }
        wholeDigits = Math.max(wholeDigits, point - start);
        scale = Math.max(scale, end - point - 1);
        return true;
    }

    private static int skipDigits(char[] buffer, int from, int to) {
        int i = from;
        while (i < to && buffer[i] >= '0' && buffer[i] <= '9') {
            i++;
        }
        return i;
    }

    private Kind kindOf(String field, long line) {
        Matcher moment = MOMENT.matcher(field);
        if (moment.matches()) {
            Kind kind = moment.group(3) == null ? Kind.DATE : moment.group(4) == null ? Kind.TIMESTAMP : Kind.INSTANT;
            return moment.group(1) == null ? ifValid(field, kind) : seeYearLast(moment, line, kind);
        } else if (isNumber(field.toCharArray(), 0, field.length())) {
            return Kind.NUMBER;
        } else if (field.equalsIgnoreCase("true") || field.equalsIgnoreCase("false")) {
            return Kind.BOOLEAN;
        } else if (EXPONENT.matcher(field).matches()) {
            return ifValid(field, Kind.EXPONENT);
        }
        return TIME.matcher(field).matches() ? ifValid(field, Kind.TIME) : Kind.TEXT;
    }

    private static Kind ifValid(String field, Kind kind) {
        try {
            Values.fromText(field, typeOf(kind), ZoneOffset.UTC);
            return kind;
        } catch (TufaException invalid) {
            return Kind.TEXT;
        }
    }

    private Kind seeYearLast(Matcher date, long line, Kind kind) {
        if (Integer.parseInt(date.group(1)) > MONTHS) {
            dateStyles.remove(DateStyle.MDY);
        }
        if (Integer.parseInt(date.group(2)) > MONTHS) {
            dateStyles.remove(DateStyle.DMY);
        }
        if (yearLastDate.isEmpty()) {
            yearLastDate = date.group();
            yearLastLine = line;
        }
        return dateStyles.isEmpty() ? Kind.TEXT : kind;
    }

    private static RelDataType typeOf(Kind kind) {
        return switch (kind) {
            case NUMBER -> Types.BIGINT;
            case EXPONENT -> Types.DOUBLE;
            case BOOLEAN -> Types.BOOLEAN;
            case DATE -> Types.DATE;
            case TIMESTAMP -> Types.TIMESTAMP;
            case INSTANT -> Types.TIMESTAMPTZ;
            case TIME -> Types.TIME;
            case TEXT -> Types.TEXT;
        };
    }

    /** @param pointMayGroup whether the file is of a kind in which 1.234 may mean 1234 */
    RelDataType type(boolean pointMayGroup) {
        if (kinds.equals(Set.of(Kind.NUMBER))) {
            return pointMayGroup && scale == 3 && wholeDigits <= 3 ? Types.TEXT : numberType();
        } else if (kinds.equals(Set.of(Kind.NUMBER, Kind.EXPONENT))) {
            return wholeDigits <= DOUBLE_DIGITS ? Types.DOUBLE : Types.TEXT;
        } else if (dateStyles.isEmpty()) {
            return Types.TEXT;
        } else if (kinds.equals(Set.of(Kind.DATE, Kind.TIMESTAMP))) {
            return Types.TIMESTAMP;
        }
        return kinds.size() == 1 ? typeOf(kinds.iterator().next()) : Types.TEXT;
    }

    private RelDataType numberType() {
        int digits = wholeDigits + scale;
        if (digits <= Layout.MAX_LONG_DIGITS) {
            return scale == 0 ? Types.BIGINT : Types.decimal(Layout.MAX_LONG_DIGITS, scale);
        }
        return digits <= MAX_DIGITS ? Types.decimal(MAX_DIGITS, scale) : Types.TEXT;
    }

    Set<DateStyle> dateStyles() {
        return dateStyles;
    }

    /** The first date that does not start with its year, or the empty string. */
    String yearLastDate() {
        return yearLastDate;
    }

    long yearLastLine() {
        return yearLastLine;
    }
}
