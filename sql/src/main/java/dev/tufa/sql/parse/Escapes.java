package dev.tufa.sql.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Decodes the escapes of {@code E'...'} and {@code U&'...'} strings. Bad ones raise IllegalArgumentException. */
final class Escapes {
    private static final String BYTE = "\\\\(?:([0-7]{1,3})|x(\\p{XDigit}{1,2}))";
    private static final Pattern ONE_BYTE = Pattern.compile(BYTE);
    private static final Pattern BACKSLASH =
            Pattern.compile("(?:" + BYTE + ")++|\\\\(u\\p{XDigit}{4}|U\\p{XDigit}{8})|\\\\(.)", Pattern.DOTALL);
    private static final Pattern UNICODE = Pattern.compile("\\\\(\\\\|\\p{XDigit}{4}|\\+\\p{XDigit}{6}|)");
    private static final String BAD_UNICODE = "invalid Unicode escape";

    private Escapes() {}

    static String decodeBackslashes(String raw) {
        return checked(BACKSLASH.matcher(raw).replaceAll(escape -> Matcher.quoteReplacement(backslash(escape))));
    }

    static String decodeUnicode(String raw) {
        return checked(UNICODE.matcher(raw)
                .replaceAll(escape ->
                        Matcher.quoteReplacement(escape.group(1).equals("\\") ? "\\" : codePoint(escape.group(1)))));
    }

    private static String backslash(MatchResult escape) {
        if (escape.group(3) != null) {
            return codePoint(escape.group(3).substring(1));
        }
        if (escape.group(4) == null) {
            return utf8(escape.group());
        }
        return switch (escape.group(4)) {
            case "b" -> "\b";
            case "f" -> "\f";
            case "n" -> "\n";
            case "r" -> "\r";
            case "t" -> "\t";
            case "u", "U" -> throw new IllegalArgumentException(BAD_UNICODE);
            default -> escape.group(4);
        };
    }

    /** Octal and hexadecimal escapes are bytes, and a run of them must spell UTF-8. */
    private static String utf8(String run) {
        ByteBuffer bytes = ByteBuffer.allocate(run.length());
        Matcher escape = ONE_BYTE.matcher(run);
        while (escape.find()) {
            boolean octal = escape.group(1) != null;
            bytes.put((byte) Integer.parseInt(escape.group(octal ? 1 : 2), octal ? 8 : 16));
        }
        try {
            return UTF_8.newDecoder().decode(bytes.flip()).toString();
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException("invalid byte sequence for encoding \"UTF8\"", e);
        }
    }

    private static String codePoint(String hex) {
        if (hex.isEmpty() || Long.parseLong(hex, 16) > Character.MAX_CODE_POINT) {
            throw new IllegalArgumentException(BAD_UNICODE);
        }
        return Character.toString(Integer.parseInt(hex, 16));
    }

    private static String checked(String value) {
        if (value.indexOf('\0') >= 0 || !UTF_8.newEncoder().canEncode(value)) {
            throw new IllegalArgumentException("escape does not give a valid character");
        }
        return value;
    }
}
