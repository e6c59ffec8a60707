package dev.tufa.functions.text;

import dev.tufa.functions.Errors;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Locale;
import java.util.UUID;
import org.apache.calcite.avatica.util.ByteString;

/** Functions of BYTEA, with digests and encodings. */
public final class Bytes {
    public static final String SIGNATURES = """
            ||(bytea, bytea) bytea = append safe
            length,octet_length(bytea) int4 safe
            bit_length(bytea) int4 safe
            substring,substr(bytea, int4) bytea safe
            substring,substr(bytea, int4, int4) bytea
            strpos,position(bytea, bytea) int4 safe
            get_byte(bytea, int4) int4
            set_byte(bytea, int4, int4) bytea
            md5(text) text = textMd5 safe
            md5(bytea) text safe
            sha224(bytea) bytea safe
            sha256(bytea) bytea safe
            sha384(bytea) bytea safe
            sha512(bytea) bytea safe
            encode(bytea, text) text
            decode(text, text) bytea
            convert_to(text, text) bytea
            convert_from(bytea, text) text
            gen_random_uuid() uuid safe volatile
            """;

    private static final int BASE64_LINE = 76;

    private Bytes() {}

    public static ByteString append(ByteString a, ByteString b) {
        return a.concat(b);
    }

    public static long length(ByteString bytes) {
        return bytes.length();
    }

    public static long bitLength(ByteString bytes) {
        return Byte.SIZE * length(bytes);
    }

    public static ByteString substring(ByteString bytes, long start) {
        return bytes.substring(index(bytes, start));
    }

    public static ByteString substring(ByteString bytes, long start, long length) {
        Texts.checkSubstringLength(length);
        return bytes.substring(index(bytes, start), index(bytes, start + length));
    }

    private static int index(ByteString bytes, long position) {
        return (int) Math.max(0, Math.min(position - 1, bytes.length()));
    }

    public static long strpos(ByteString bytes, ByteString part) {
        return bytes.indexOf(part) + 1L;
    }

    public static long getByte(ByteString bytes, long index) {
        return Byte.toUnsignedLong(bytes.byteAt(checked(bytes, index)));
    }

    public static ByteString setByte(ByteString bytes, long index, long value) {
        byte[] changed = bytes.getBytes();
        changed[checked(bytes, index)] = (byte) value;
        return new ByteString(changed);
    }

    private static int checked(ByteString bytes, long index) {
        if (index < 0 || index >= bytes.length()) {
            throw new TufaException(
                    SqlState.ARRAY_SUBSCRIPT_ERROR,
                    "index " + index + " out of valid range, 0.." + (bytes.length() - 1));
        }
        return (int) index;
    }

    public static String textMd5(String text) {
        return md5(new ByteString(text.getBytes(StandardCharsets.UTF_8)));
    }

    public static String md5(ByteString bytes) {
        return digest("MD5", bytes).toString(16);
    }

    public static ByteString sha224(ByteString bytes) {
        return digest("SHA-224", bytes);
    }

    public static ByteString sha256(ByteString bytes) {
        return digest("SHA-256", bytes);
    }

    public static ByteString sha384(ByteString bytes) {
        return digest("SHA-384", bytes);
    }

    public static ByteString sha512(ByteString bytes) {
        return digest("SHA-512", bytes);
    }

    private static ByteString digest(String algorithm, ByteString bytes) {
        try {
            return new ByteString(MessageDigest.getInstance(algorithm).digest(bytes.getBytes()));
        } catch (NoSuchAlgorithmException missing) {
            throw Errors.unsupported("this Java runtime has no " + algorithm);
        }
    }

    public static String encode(ByteString bytes, String format) {
        return switch (format.toLowerCase(Locale.ROOT)) {
            case "hex" -> bytes.toString(16);
            case "base64" ->
                Base64.getMimeEncoder(BASE64_LINE, new byte[] {'\n'}).encodeToString(bytes.getBytes());
            case "escape" -> {
                StringBuilder text = new StringBuilder();
                for (byte b : bytes.getBytes()) {
                    text.append(
                            b <= 0
                                    ? String.format(Locale.ROOT, "\\%03o", b)
                                    : b == '\\' ? "\\\\" : Character.toString(b));
                }
                yield text.toString();
            }
            default -> throw unknownEncoding(format);
        };
    }

    public static ByteString decode(String text, String format) {
        return switch (format.toLowerCase(Locale.ROOT)) {
            case "hex" -> BinaryText.parseHex(text);
            case "escape" -> BinaryText.parseEscaped(text);
            case "base64" -> {
                try {
                    yield new ByteString(Base64.getDecoder().decode(text.replaceAll("\\s", "")));
                } catch (IllegalArgumentException invalid) {
                    throw Errors.invalidParameter("invalid base64 sequence: " + invalid.getMessage());
                }
            }
            default -> throw unknownEncoding(format);
        };
    }

    public static ByteString convertTo(String text, String encoding) {
        try {
            ByteBuffer bytes = charset(encoding).newEncoder().encode(CharBuffer.wrap(text));
            byte[] encoded = new byte[bytes.remaining()];
            bytes.get(encoded);
            return new ByteString(encoded);
        } catch (CharacterCodingException unmappable) {
            throw new TufaException(
                    SqlState.CHARACTER_NOT_IN_REPERTOIRE, "a character has no equivalent in encoding " + encoding);
        }
    }

    public static String convertFrom(ByteString bytes, String encoding) {
        try {
            return charset(encoding)
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes.getBytes()))
                    .toString();
        } catch (CharacterCodingException malformed) {
            throw new TufaException(
                    SqlState.CHARACTER_NOT_IN_REPERTOIRE, "invalid byte sequence for encoding " + encoding);
        }
    }

    private static Charset charset(String encoding) {
        try {
            return Charset.forName(encoding.toLowerCase(Locale.ROOT).replaceFirst("^win(?=\\d)", "windows-"));
        } catch (IllegalArgumentException unknown) {
            throw unknownEncoding(encoding);
        }
    }

    private static TufaException unknownEncoding(String name) {
        return Errors.invalidParameter("unrecognized encoding: \"" + name + "\"");
    }

    public static UUID genRandomUuid() {
        return UUID.randomUUID();
    }
}
