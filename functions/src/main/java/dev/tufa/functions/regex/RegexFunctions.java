package dev.tufa.functions.regex;

import dev.tufa.functions.Errors;
import dev.tufa.functions.regex.Regex.Match;
import dev.tufa.functions.text.Texts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tests, extracts, replaces and splits by regular expression. Positions count code points, from 1. */
public final class RegexFunctions {
    public static final String SIGNATURES = """
            ~,regexp_like(text, text) bool = matches vetted
            ~*(text, text) bool = matchesIgnoringCase vetted
            regexp_like(text, text, text) bool = matches vetted
            substring(text, text) text? vetted
            substring(text, text, text) text? vetted
            regexp_match(text, text, text=) text[]? vetted
            regexp_matches(text, text, text=) text[] set
            regexp_replace(text, text, text, text=) text vetted
            regexp_replace(text, text, text, int4, int4=1, text=) text = replaceFrom vetted
            regexp_split_to_array(text, text, text=) text[] vetted
            regexp_split_to_table(text, text, text=) text set
            regexp_count(text, text, int4=1, text=) int4 vetted
            regexp_instr(text, text, int4=1, int4=1, int4=0, text=, int4=0) int4 vetted
            regexp_substr(text, text, int4=1, int4=1, text=, int4=0) text? vetted
            """;

    private static final long ALL = Long.MAX_VALUE;

    private RegexFunctions() {}

    public static boolean matches(String text, Regex regex) {
        return regex.isIn(text);
    }

    public static boolean matches(String text, Regex regex, String flags) {
        return withoutGlobal(regex, flags).isIn(text);
    }

    public static boolean matchesIgnoringCase(String text, Regex regex) {
        return regex.with("i").isIn(text);
    }

    private static Regex withoutGlobal(Regex regex, String flags) {
        if (flags.indexOf('g') >= 0) {
            throw Errors.invalidParameter("this function does not support the \"global\" option");
        }
        return regex.with(flags);
    }

    /** The first group of the first match, or the whole match if there are no groups. */
    public static @Nullable String substring(String text, Regex regex) {
        Match match = nth(text, regex, 1, 1);
        return match == null ? null : match.group(Math.min(match.groups(), 1));
    }

    public static @Nullable String substring(String text, String similar, String escape) {
        return substring(text, Regex.of(SimilarTo.similarToEscape(similar, escape)));
    }

    public static @Nullable List<@Nullable String> regexpMatch(String text, Regex regex, String flags) {
        Match match = nth(text, withoutGlobal(regex, flags), 1, 1);
        return match == null ? null : groups(match);
    }

    public static Iterator<?> regexpMatches(String text, Regex regex, String flags) {
        return regex.with(flags).findAll(text, 0, flags.indexOf('g') >= 0 ? ALL : 1).stream()
                .map(RegexFunctions::groups)
                .iterator();
    }

    private static List<@Nullable String> groups(Match match) {
        List<@Nullable String> groups = new ArrayList<>();
        for (int group = Math.min(match.groups(), 1); group <= match.groups(); group++) {
            groups.add(match.group(group));
        }
        return Collections.unmodifiableList(groups);
    }

    public static String regexpReplace(String text, Regex regex, String replacement, String flags) {
        return replaceFrom(text, regex, replacement, 1, flags.indexOf('g') >= 0 ? 0 : 1, flags);
    }

    /** Replaces the match with the given number, or all of them for 0. */
    public static String replaceFrom(
            String text, Regex regex, String replacement, long start, long number, String flags) {
        requireAtLeast(0, number, "n");
        List<Match> matches = regex.with(flags).findAll(text, index(text, start), number == 0 ? ALL : number);
        StringBuilder result = new StringBuilder();
        int copied = 0;
        for (Match match : matches.subList((int) Math.min(Math.max(number - 1, 0), matches.size()), matches.size())) {
            expand(replacement, match, result.append(text, copied, match.start(0)));
            copied = match.end(0);
        }
        return result.append(text, copied, text.length()).toString();
    }

    private static void expand(String replacement, Match match, StringBuilder result) {
        for (int i = 0; i < replacement.length(); i++) {
            char c = replacement.charAt(i);
            int reference =
                    c == '\\' && i + 1 < replacement.length() ? "&123456789\\".indexOf(replacement.charAt(i + 1)) : -1;
            if (reference < 0 || reference > 9) {
                result.append(c);
            } else if (match.has(reference)) {
                result.append(match.text(), match.start(reference), match.end(reference));
            }
            i += reference < 0 ? 0 : 1;
        }
        Texts.checkSize(result.length());
    }

    /** An empty match splits nothing at either end of the text, or right after another match. */
    public static List<String> regexpSplitToArray(String text, Regex regex, String flags) {
        List<String> parts = new ArrayList<>();
        int start = 0;
        for (Match match : withoutGlobal(regex, flags).findAll(text, 0, ALL)) {
            if (match.start(0) < text.length() && match.end(0) > start) {
                parts.add(text.substring(start, match.start(0)));
                start = match.end(0);
            }
        }
        parts.add(text.substring(start));
        return Collections.unmodifiableList(parts);
    }

    public static Iterator<?> regexpSplitToTable(String text, Regex regex, String flags) {
        return regexpSplitToArray(text, regex, flags).iterator();
    }

    public static long regexpCount(String text, Regex regex, long start, String flags) {
        return withoutGlobal(regex, flags)
                .findAll(text, index(text, start), ALL)
                .size();
    }

    public static long regexpInstr(
            String text, Regex regex, long start, long number, long end, String flags, long group) {
        requireAtLeast(0, end > 1 ? -end : end, "endoption");
        requireAtLeast(0, group, "subexpr");
        Match match = nth(text, withoutGlobal(regex, flags), start, number);
        if (match == null || match.group((int) group) == null) {
            return 0;
        }
        return text.codePointCount(0, end == 0 ? match.start((int) group) : match.end((int) group)) + 1L;
    }

    public static @Nullable String regexpSubstr(
            String text, Regex regex, long start, long number, String flags, long group) {
        requireAtLeast(0, group, "subexpr");
        Match match = nth(text, withoutGlobal(regex, flags), start, number);
        return match == null ? null : match.group((int) group);
    }

    private static @Nullable Match nth(String text, Regex regex, long start, long number) {
        requireAtLeast(1, number, "n");
        List<Match> matches = regex.findAll(text, index(text, start), number);
        return matches.size() < number ? null : matches.get(matches.size() - 1);
    }

    /** The index of a position; past the end of the text if the position is. */
    private static int index(String text, long position) {
        requireAtLeast(1, position, "start");
        return position > 1 && position - 1 > Texts.length(text)
                ? text.length() + 1
                : text.offsetByCodePoints(0, (int) position - 1);
    }

    private static void requireAtLeast(long least, long value, String parameter) {
        if (value < least) {
            throw Errors.invalidParameter("invalid value for parameter \"" + parameter + "\"");
        }
    }
}
