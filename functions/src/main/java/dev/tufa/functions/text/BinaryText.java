package dev.tufa.functions.text;

import dev.tufa.functions.Errors;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.util.ByteString;

/** Reads BYTEA and UUID values. */
public final class BinaryText {
    private static final Pattern UUID_DIGITS = Pattern.compile("(\\p{XDigit}{4}-?){7}\\p{XDigit}{4}");

    private BinaryText() {}

    public static ByteString parseBytes(String text) {
        return text.startsWith("\\x") ? parseHex(text.substring(2)) : parseEscaped(text);
    }

    static ByteString parseHex(String digits) {
        try {
            return new ByteString(HexFormat.of().parseHex(digits.replaceAll("\\s", "")));
        } catch (IllegalArgumentException invalid) {
            throw Errors.invalidParameter("invalid hexadecimal data: \"" + digits + "\"");
        }
    }

    /** Bytes stand for themselves, but for a doubled backslash and a backslash before three octal digits. */
    static ByteString parseEscaped(String text) {
        byte[] in = text.getBytes(StandardCharsets.UTF_8);
        ByteArrayOutputStream out = new ByteArrayOutputStream(in.length);
        for (int i = 0; i < in.length; i++) {
            if (in[i] != '\\' || (i + 1 < in.length && in[i + 1] == '\\')) {
                out.write(in[i]);
                i += in[i] == '\\' ? 1 : 0;
            } else if (i + 3 < in.length && isDigit(in[i + 1], 4) && isDigit(in[i + 2], 8) && isDigit(in[i + 3], 8)) {
                out.write(Integer.parseInt(new String(in, i + 1, 3, StandardCharsets.US_ASCII), 8));
                i += 3;
            } else {
                throw Errors.invalidText("bytea", text);
            }
        }
        return new ByteString(out.toByteArray());
    }

    private static boolean isDigit(byte c, int radix) {
        return c >= '0' && c < '0' + radix;
    }

    public static UUID parseUuid(String text) {
        String bare = text.startsWith("{") && text.endsWith("}") ? text.substring(1, text.length() - 1) : text;
        if (!UUID_DIGITS.matcher(bare).matches()) {
            throw Errors.invalidText("uuid", text);
        }
        String digits = bare.replace("-", "");
        return new UUID(HexFormat.fromHexDigitsToLong(digits, 0, 16), HexFormat.fromHexDigitsToLong(digits, 16, 32));
    }
}
