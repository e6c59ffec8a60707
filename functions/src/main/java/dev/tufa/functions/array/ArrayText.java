package dev.tufa.functions.array;

import dev.tufa.functions.Errors;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads and writes arrays as {@code {1,"a b",NULL}}. */
public final class ArrayText {
    private final String text;
    private int at;

    private ArrayText(String text) {
        this.text = text;
    }

    public static String format(List<?> array, Function<Object, String> formatElement) {
        StringJoiner joined = new StringJoiner(",", "{", "}");
        for (Object element : array) {
            joined.add(element == null ? "NULL" : quote(formatElement.apply(element)));
        }
        return joined.toString();
    }

    private static String quote(String element) {
        boolean plain = !element.isEmpty()
                && !element.equalsIgnoreCase("NULL")
                && element.chars().noneMatch(c -> "{},\"\\".indexOf(c) >= 0 || isSpace(c));
        return plain ? element : '"' + element.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    private static boolean isSpace(int c) {
        return c == ' ' || (c >= '\t' && c <= '\r');
    }

    public static List<@Nullable Object> parse(String text, Function<String, Object> parseElement) {
        ArrayText reader = new ArrayText(text);
        List<@Nullable Object> elements = new ArrayList<>();
        reader.expect('{');
        if (!reader.accept('}')) {
            do {
                String element = reader.element();
                elements.add(element == null ? null : parseElement.apply(element));
            } while (reader.accept(','));
            reader.expect('}');
        }
        if (!text.substring(reader.at).isBlank()) {
            throw reader.malformed();
        }
        return Collections.unmodifiableList(elements);
    }

    private @Nullable String element() {
        if (accept('{')) {
            throw Errors.unsupported("multidimensional arrays are not supported");
        }
        boolean quoted = accept('"');
        StringBuilder element = new StringBuilder();
        int significant = 0;
        boolean literal = quoted;
        while (at < text.length() && (quoted ? "\"" : "{},\"").indexOf(text.charAt(at)) < 0) {
            boolean escaped = text.charAt(at) == '\\' && at + 1 < text.length();
            char c = text.charAt(escaped ? at + 1 : at);
            at += escaped ? 2 : 1;
            element.append(c);
            literal |= escaped;
            significant = quoted || escaped || !isSpace(c) ? element.length() : significant;
        }
        if (quoted) {
            expect('"');
        } else if (significant == 0) {
            throw malformed();
        }
        String value = element.substring(0, significant);
        return !literal && value.equalsIgnoreCase("NULL") ? null : value;
    }

    private boolean accept(char c) {
        while (at < text.length() && isSpace(text.charAt(at))) {
            at++;
        }
        boolean found = at < text.length() && text.charAt(at) == c;
        at += found ? 1 : 0;
        return found;
    }

    private void expect(char c) {
        if (!accept(c)) {
            throw malformed();
        }
    }

    private TufaException malformed() {
        return new TufaException(SqlState.INVALID_TEXT_REPRESENTATION, "malformed array literal: \"" + text + "\"");
    }
}
