package dev.tufa.spi.data;

import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Guards the doors through which Java strings come in. Half a surrogate pair has no UTF-8 form, so storing would change it. */
public final class WellFormed {
    private WellFormed() {}

    /** Refuses a string, or a list with one, that holds half a pair. Any other value passes. */
    public static void check(@Nullable Object value) {
        if (value instanceof List<?> elements) {
            elements.forEach(WellFormed::check);
        } else if (value instanceof String text && nextHalf(text, 0) >= 0) {
            throw refusal();
        }
    }

    /** The offset of the next half that stands alone, or -1. The search must not start inside a pair. */
    public static int nextHalf(String text, int from) {
        for (int i = from; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
            if (Character.isSurrogate(text.charAt(i)) && Character.isBmpCodePoint(text.codePointAt(i))) {
                return i;
            }
        }
        return -1;
    }

    /** The text with the replacement character for each half, so that every place in it stays where it is. */
    public static String mended(String text) {
        char[] mended = text.toCharArray();
        for (int half = nextHalf(text, 0); half >= 0; half = nextHalf(text, half + 1)) {
            mended[half] = '\uFFFD';
        }
        return new String(mended);
    }

    public static TufaException refusal() {
        return new TufaException(SqlState.CHARACTER_NOT_IN_REPERTOIRE, "the text holds half a surrogate pair");
    }
}
