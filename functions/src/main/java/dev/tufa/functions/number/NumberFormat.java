package dev.tufa.functions.number;

import dev.tufa.functions.Errors;
import dev.tufa.functions.text.Templates;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A template of {@code to_char} and {@code to_number}, such as {@code FM9,990.00}, in the C locale. */
public final class NumberFormat {
    public static final String SIGNATURES = """
            to_char(numeric, text) text vetted
            to_char(int4, text) text = integerToChar vetted
            to_char(int8, text) text = integerToChar vetted
            to_char(float8, text) text = floatToChar
            to_number(text, text) numeric?
            """;

    private static final List<String> KEYWORDS = List.of(
            "EEEE", "FM", "MI", "PL", "PR", "RN", "SG", "TH", "9", "0", ".", ",", "B", "C", "D", "G", "L", "S", "V");
    private static final int ROMAN_WIDTH = 15;

    private final List<Templates.Part> parts = new ArrayList<>();
    private final List<String> keywords = new ArrayList<>();
    private int wholeDigits;
    private int decimals;
    private int shift;

    /** The digit places, counted from the left, of the first and the last {@code 0}. */
    private int firstZero = Integer.MAX_VALUE;

    private int lastZero = -1;
    private boolean point;
    private boolean trailingSign;

    private NumberFormat(String template) {
        for (Templates.Part part : Templates.split(template, KEYWORDS)) {
            String keyword = part.keyword();
            if (keyword.equals("9") || keyword.equals("0")) {
                addDigit(keyword.equals("0"));
            } else if (keyword.equals(".") || keyword.equals("D")) {
                if (point || has("V")) {
                    throw new TufaException(SqlState.SYNTAX_ERROR, "multiple decimal points, or one with \"V\"");
                }
                point = true;
            } else if (keyword.equals("S")) {
                trailingSign = point || wholeDigits > 0;
            }
            parts.add(part);
            keywords.add(keyword);
        }
    }

    private void addDigit(boolean zero) {
        if (zero) {
            lastZero = wholeDigits + decimals;
            firstZero = Math.min(firstZero, lastZero);
        }
        shift += has("V") ? 1 : 0;
        decimals += point ? 1 : 0;
        wholeDigits += point ? 0 : 1;
    }

    public static NumberFormat of(String template) {
        return new NumberFormat(template);
    }

    private boolean has(String keyword) {
        return keywords.contains(keyword);
    }

    public static String integerToChar(long value, NumberFormat format) {
        return toChar(BigDecimal.valueOf(value), format);
    }

    public static String floatToChar(double value, NumberFormat format) {
        if (!Double.isFinite(value)) {
            return NumberText.formatDouble(value);
        }
        BigDecimal exact = new BigDecimal(value);
        return toChar(
                format.has("EEEE") ? exact : exact.setScale(format.decimals + format.shift, RoundingMode.HALF_EVEN),
                format);
    }

    public static String toChar(BigDecimal value, NumberFormat format) {
        if (format.has("RN")) {
            return format.roman(value.setScale(0, RoundingMode.HALF_UP).doubleValue());
        }
        return format.has("EEEE") ? format.scientific(value) : format.positional(value);
    }

    private String roman(double value) {
        String numeral = value < 1 || value > 3999 ? "#".repeat(ROMAN_WIDTH) : Templates.roman((int) value);
        String padded = has("FM") ? numeral : " ".repeat(ROMAN_WIDTH - numeral.length()) + numeral;
        return parts.get(keywords.indexOf("RN")).inCase(padded);
    }

    private String scientific(BigDecimal value) {
        BigDecimal rounded = value.round(new MathContext(decimals + 1));
        int exponent = value.signum() == 0 ? 0 : Decimals.wholeDigits(rounded) - 1;
        String digits = rounded.scaleByPowerOfTen(-exponent)
                .setScale(decimals, RoundingMode.HALF_UP)
                .toPlainString();
        return String.format(Locale.ROOT, "%s%se%+03d", value.signum() < 0 ? "" : " ", digits, exponent);
    }

    private String positional(BigDecimal value) {
        BigDecimal rounded = value.scaleByPowerOfTen(shift).setScale(decimals, RoundingMode.HALF_UP);
        boolean negative = rounded.signum() < 0;
        String digits = digits(rounded);
        String blank = has("FM") ? "" : " ";
        StringBuilder text = new StringBuilder();
        boolean started = false;
        int place = 0;
        for (Templates.Part part : parts) {
            switch (part.keyword()) {
                case "9", "0", ".", "D" -> {
                    boolean digit = Character.isDigit(part.keyword().charAt(0));
                    char c = digit ? digits.charAt(place++) : '.';
                    text.append(started || c == ' ' ? "" : leadingSign(negative, blank));
                    started |= c != ' ';
                    text.append(c == ' ' ? blank : digit || decimals > 0 ? String.valueOf(c) : "");
                    if (digit && place == digits.length()) {
                        text.append(closingSign(negative, blank));
                    }
                }
                case ",", "G" -> text.append(started ? "," : blank);
                case "MI" -> text.append(negative ? "-" : blank);
                case "PL" -> text.append(negative ? blank : "+");
                case "SG" -> text.append(negative ? "-" : "+");
                case "L" -> text.append(' ');
                case "TH" -> text.append(negative || point ? "" : part.inCase(Templates.ordinalSuffix(digits)));
                case "" -> text.append(part.text());
                default -> {}
            }
        }
        return text.toString();
    }

    /** One character for each digit place: a blank where a zero is not shown, and {@code #} if the value is too long. */
    private String digits(BigDecimal rounded) {
        int places = wholeDigits + decimals;
        String significant =
                rounded.signum() == 0 ? "" : rounded.unscaledValue().abs().toString();
        if (significant.length() > places) {
            return "#".repeat(places);
        }
        char[] digits = ("0".repeat(places - significant.length()) + significant).toCharArray();
        int end = places;
        while (has("FM") && end > Math.max(wholeDigits, lastZero + 1) && digits[end - 1] == '0') {
            digits[--end] = ' ';
        }
        int lastBlank = Math.min(firstZero, end > wholeDigits ? wholeDigits : wholeDigits - 1);
        for (int place = 0; place < lastBlank && digits[place] == '0'; place++) {
            digits[place] = ' ';
        }
        return new String(digits);
    }

    private String leadingSign(boolean negative, String blank) {
        if (has("MI") || has("SG") || trailingSign) {
            return "";
        }
        return negative ? has("PR") ? "<" : "-" : has("S") ? "+" : blank;
    }

    private String closingSign(boolean negative, String blank) {
        if (has("PR")) {
            return negative ? ">" : blank;
        }
        return !trailingSign ? "" : negative ? "-" : "+";
    }

    /** Reads as many digits as the template has places, passing over its other characters. */
    public static @Nullable BigDecimal toNumber(String text, NumberFormat format) {
        if (format.parts.isEmpty()) {
            return null;
        }
        StringBuilder number = new StringBuilder();
        int room = format.wholeDigits;
        boolean fraction = false;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '.' && !fraction) {
                fraction = true;
                room = format.decimals;
                number.append(c);
            } else if (c >= '0' && c <= '9' && room-- > 0) {
                number.append(c);
            }
        }
        if (number.chars().noneMatch(Character::isDigit)) {
            throw Errors.invalidText("numeric", text);
        }
        BigDecimal value = Decimals.free(new BigDecimal(number.toString()).movePointLeft(format.shift));
        return text.indexOf('-') >= 0 || (format.has("PR") && text.indexOf('<') >= 0) ? value.negate() : value;
    }
}
