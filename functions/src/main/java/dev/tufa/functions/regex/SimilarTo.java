package dev.tufa.functions.regex;

import dev.tufa.functions.text.LikePattern;

/** Rewrites a pattern of SIMILAR TO as a regular expression. */
public final class SimilarTo {
    public static final String SIGNATURES = """
            similar_to_escape(text, text=\\) text
            """;

    private SimilarTo() {}

    /** The escape character before a double quote marks an end of the part that {@code substring} returns. */
    public static String similarToEscape(String pattern, String escape) {
        int mark = LikePattern.escapeCharacter(escape);
        StringBuilder regex = new StringBuilder("^(?:");
        boolean escaped = false;
        boolean inBracket = false;
        int separators = 0;
        for (int c : pattern.codePoints().toArray()) {
            if (escaped && c == '"' && !inBracket) {
                if (++separators > 2) {
                    throw Translation.invalid("more than two escape-double-quote separators");
                }
                regex.append(separators == 1 ? ")(" : ")(?:");
            } else if (escaped) {
                regex.append('\\').appendCodePoint(c);
            } else if (c != mark) {
                boolean beforePart = separators == 0 && mark >= 0 && pattern.contains(escape + '"');
                regex.append(inBracket && c != '\\' ? Character.toString(c) : translate(c, beforePart));
                inBracket = inBracket ? c != ']' : c == '[';
            }
            escaped = !escaped && c == mark;
        }
        return regex.append(")$").toString();
    }

    /** What comes before the returned part matches as little as it can. */
    private static String translate(int c, boolean shortest) {
        return switch (c) {
            case '%' -> shortest ? ".*?" : ".*";
            case '_' -> ".";
            case '(' -> "(?:";
            case '\\', '.', '^', '$' -> "\\" + (char) c;
            default -> Character.toString(c);
        };
    }
}
