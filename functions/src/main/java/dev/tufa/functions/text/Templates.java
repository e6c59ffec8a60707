package dev.tufa.functions.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What the templates of {@code to_char} for numbers and for dates have in common. */
public final class Templates {
    private static final int[] ROMAN_VALUES = {1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1};
    private static final String[] ROMAN_DIGITS = {"M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"
    };

    /**
     * A keyword or one literal character.
     *
     * @param keyword in upper case; empty for a literal
     * @param text as written
     */
    public record Part(String keyword, String text) {
        /** An upper-case word in the case in which the keyword is written: MONTH, Month or month. */
        public String inCase(String word) {
            if (text.equals(keyword)) {
                return word;
            }
            String lower = word.toLowerCase(Locale.ROOT);
            return Character.isUpperCase(text.charAt(0)) ? Letters.initcap(lower) : lower;
        }
    }

    private Templates() {}

    /** Splits a template at the given keywords, of which the first that matches wins. Quoted text is literal. */
    public static List<Part> split(String template, List<String> keywords) {
        List<Part> parts = new ArrayList<>();
        boolean quoted = false;
        for (int at = 0; at < template.length(); ) {
            String keyword = quoted ? "" : keywordAt(template, at, keywords);
            boolean escape = template.charAt(at) == '\\'
                    && at + 1 < template.length()
                    && (quoted || template.charAt(at + 1) == '"');
            if (template.charAt(at) == '"') {
                quoted = !quoted;
                at++;
            } else {
                int start = escape ? at + 1 : at;
                at = start + Math.max(keyword.length(), 1);
                parts.add(new Part(keyword, template.substring(start, at)));
            }
        }
        return parts;
    }

    private static String keywordAt(String template, int at, List<String> keywords) {
        for (String keyword : keywords) {
            if (template.regionMatches(true, at, keyword, 0, keyword.length())) {
                return keyword;
            }
        }
        return "";
    }

    public static String roman(int number) {
        StringBuilder numeral = new StringBuilder();
        int rest = number;
        for (int i = 0; i < ROMAN_VALUES.length; i++) {
            numeral.append(ROMAN_DIGITS[i].repeat(rest / ROMAN_VALUES[i]));
            rest %= ROMAN_VALUES[i];
        }
        return numeral.toString();
    }

    /** ST, ND, RD or TH. */
    public static String ordinalSuffix(String digits) {
        if (digits.length() > 1 && digits.charAt(digits.length() - 2) == '1') {
            return "TH";
        }
        return digits.endsWith("1") ? "ST" : digits.endsWith("2") ? "ND" : digits.endsWith("3") ? "RD" : "TH";
    }
}
