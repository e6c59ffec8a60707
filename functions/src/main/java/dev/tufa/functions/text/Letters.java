package dev.tufa.functions.text;

import dev.tufa.functions.Errors;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.text.Normalizer;
import java.util.Locale;

/** Functions of single characters. Case follows Unicode's one-to-one mappings, so it never changes a length. */
public final class Letters {
    public static final String SIGNATURES = """
            upper(text) text safe
            lower(text) text safe
            initcap(text) text safe
            reverse(text) text safe
            translate(text, text, text) text safe
            ascii(text) int4 safe
            chr(int4) text
            normalize(text) text safe
            normalize(text, text) text vetted
            """;

    private Letters() {}

    public static String upper(String text) {
        return isAscii(text)
                ? text.toUpperCase(Locale.ROOT)
                : join(text.codePoints().map(Character::toUpperCase).toArray());
    }

    public static String lower(String text) {
        return isAscii(text)
                ? text.toLowerCase(Locale.ROOT)
                : join(text.codePoints().map(Character::toLowerCase).toArray());
    }

    private static boolean isAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= 0x80) {
                return false;
            }
        }
        return true;
    }

    private static String join(int[] codePoints) {
        return new String(codePoints, 0, codePoints.length);
    }

    public static String initcap(String text) {
        int[] letters = text.codePoints().toArray();
        for (int i = 0; i < letters.length; i++) {
            boolean inWord = i > 0 && Character.isLetterOrDigit(letters[i - 1]);
            letters[i] = inWord ? Character.toLowerCase(letters[i]) : Character.toUpperCase(letters[i]);
        }
        return join(letters);
    }

    public static String reverse(String text) {
        return new StringBuilder(text).reverse().toString();
    }

    public static String translate(String text, String from, String to) {
        StringBuilder translated = new StringBuilder(text.length());
        text.codePoints().forEach(c -> {
            int index = from.indexOf(c);
            if (index < 0) {
                translated.appendCodePoint(c);
            } else {
                translated.append(Texts.substring(to, from.codePointCount(0, index) + 1L, 1));
            }
        });
        return translated.toString();
    }

    public static long ascii(String text) {
        return text.isEmpty() ? 0 : text.codePointAt(0);
    }

    public static String chr(long code) {
        if (code < 0) {
            throw Errors.invalidParameter("character number must be positive");
        }
        if (code == 0
                || code > Character.MAX_CODE_POINT
                || (code >= Character.MIN_SURROGATE && code <= Character.MAX_SURROGATE)) {
            throw new TufaException(SqlState.PROGRAM_LIMIT_EXCEEDED, "text cannot hold character number " + code);
        }
        return Character.toString((int) code);
    }

    public static String normalize(String text) {
        return normalize(text, "NFC");
    }

    public static String normalize(String text, String form) {
        for (Normalizer.Form known : Normalizer.Form.values()) {
            if (known.name().equalsIgnoreCase(form)) {
                return Normalizer.normalize(text, known);
            }
        }
        throw Errors.invalidParameter("invalid normalization form: " + form);
    }
}
