package dev.tufa.adapters.files;

import dev.tufa.adapters.files.CsvOptions.DateStyle;
import dev.tufa.functions.FieldParser;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.data.Vector;
import java.time.ZoneId;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Turns one column's fields into values, as a cast from text would, but never guesses at a local spelling. */
final class FieldReader {
    private static final Pattern DAY_AND_MONTH_FIRST = Pattern.compile("\\s*(\\d{1,2})[-/.](\\d{1,2})[-/.](\\d+)");
    private static final Pattern DECIMAL_COMMA = Pattern.compile("\\s*[-+]?\\d*,\\d+\\s*");
    private static final int YEAR_DIGITS = 4;

    private final FieldParser parser;
    private final Shortcut shortcut;
    private final CsvOptions options;
    private final boolean dated;
    private final boolean numeric;

    FieldReader(RelDataType type, CsvOptions options, ZoneId zone) {
        parser = FieldParser.of(type, zone);
        shortcut = Shortcut.of(type, options.decimalSeparator);
        this.options = options;
        dated = SqlTypeUtil.isDatetime(type) && type.getSqlTypeName() != SqlTypeName.TIME;
        numeric = SqlTypeUtil.isNumeric(type);
    }

    void read(char[] buffer, int offset, int length, Vector target, int row) {
        if (!shortcut.read(buffer, offset, offset + length, target, row)) {
            parse(new String(buffer, offset, length), target, row);
            shortcut.learn(target, row);
        }
    }

    private void parse(String text, Vector target, int row) {
        if (dated && !(text.length() > YEAR_DIGITS && text.charAt(YEAR_DIGITS) == '-' && isDigit(text.charAt(2)))) {
            parser.parse(yearFirst(text), target, row);
        } else if (numeric) {
            readNumber(text, target, row);
        } else {
            parser.parse(text, target, row);
        }
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private void readNumber(String text, Vector target, int row) {
        if (options.decimalSeparator == ',') {
            if (text.indexOf('.') >= 0) {
                throw new TufaException(
                        SqlState.INVALID_TEXT_REPRESENTATION,
                        "the number \"" + text + "\" has a point, but DECIMAL_SEPARATOR is ','");
            }
            parser.parse(text.replace(',', '.'), target, row);
            return;
        }
        try {
            parser.parse(text, target, row);
        } catch (TufaException e) {
            throw DECIMAL_COMMA.matcher(text).matches()
                    ? new TufaException(
                            e.state(), e.reason() + "; if the comma starts a fraction, add DECIMAL_SEPARATOR ','")
                    : e;
        }
    }

    private String yearFirst(String text) {
        Matcher date = DAY_AND_MONTH_FIRST.matcher(text);
        if (!date.lookingAt()) {
            return text;
        } else if (date.group(3).length() != YEAR_DIGITS) {
            throw new TufaException(
                    SqlState.INVALID_DATETIME_FORMAT, "the date \"" + text + "\" needs a year of four digits");
        } else if (options.dateStyle == DateStyle.UNSTATED) {
            throw new TufaException(
                    SqlState.INVALID_DATETIME_FORMAT,
                    "the date \"" + text + "\" does not start with its year; add DATESTYLE 'dmy' or DATESTYLE 'mdy'");
        }
        boolean dayFirst = options.dateStyle == DateStyle.DMY;
        return String.join("-", date.group(3), date.group(dayFirst ? 2 : 1), date.group(dayFirst ? 1 : 2))
                + text.substring(date.end());
    }
}
