package dev.tufa.functions.text;

import dev.tufa.functions.Errors;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import org.jspecify.annotations.Nullable;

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

    private static final long EACH_BYTE = 0x0101010101010101L;

    private Letters() {}

    public static String upper(String text) {
        String ascii = flipAsciiCase(text, 'a');
        return ascii != null
                ? ascii
                : join(text.codePoints().map(Character::toUpperCase).toArray());
    }

    public static String lower(String text) {
        String ascii = flipAsciiCase(text, 'A');
        return ascii != null
                ? ascii
                : join(text.codePoints().map(Character::toLowerCase).toArray());
    }

    /** Changes the case of the 26 letters from {@code first} on, eight at a time; null if the text is not ASCII. */
    private static @Nullable String flipAsciiCase(String text, char first) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        if (bytes.length != text.length()) {
            return null;
        }
        ByteBuffer words = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
        int at = 0;
        for (; at + Long.BYTES <= bytes.length; at += Long.BYTES) {
            words.putLong(at, flip(words.getLong(at), first));
        }
        for (; at < bytes.length; at++) {
            bytes[at] = (byte) flip(bytes[at], first);
        }
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    /** Adding carries a byte's top bit if it is at least the first letter, and again if it is past the last. */
    private static long flip(long word, char first) {
        long letters = (word + (0x80 - first) * EACH_BYTE) & ~(word + (0x80 - first - 26) * EACH_BYTE);
        return word ^ ((letters & (EACH_BYTE << 7)) >>> 2);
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
