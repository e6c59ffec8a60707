package dev.tufa.functions.regex;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * A regular expression with PostgreSQL's syntax and flags. Java's matcher, which is quick but can backtrack without end,
 * gets a budget of steps; RE2, whose time is linear, takes over from there, and wherever the longest alternative must win.
 */
public final class Regex {
    private static final int STEPS_PER_CHARACTER = 64;

    /** The further budget of an expression that RE2 cannot take over. */
    private static final long LAST_RESORT_STEPS = 50_000_000;

    /** Spares compiling again for each row when the expressions come from a column. */
    private static final Map<String, Regex> RECENT = new ConcurrentHashMap<>();

    private static final int MAX_RECENT = 512;
    private static final int MAX_RECENT_LENGTH = 1000;

    /** A match: for the whole and each group, its start and end, or -1 twice. */
    record Match(String text, int[] offsets) {
        int groups() {
            return offsets.length / 2 - 1;
        }

        int start(int group) {
            return offsets[2 * group];
        }

        int end(int group) {
            return offsets[2 * group + 1];
        }

        @Nullable
        String group(int group) {
            return group > groups() || start(group) < 0 ? null : text.substring(start(group), end(group));
        }
    }

    private record Compiled(Translation translation, Pattern pattern) {}

    private final String source;
    private final String flags;

    // Threads may race to fill these caches; each then makes an equal value.
    private volatile @Nullable Compiled compiled;
    private volatile com.google.re2j.@Nullable Pattern linear;
    private volatile @Nullable Regex flagged;

    private Regex(String source, String flags) {
        this.source = source;
        this.flags = flags;
    }

    /** Compiles nothing yet, as flags may follow that change what the text means. */
    public static Regex of(String source) {
        if (RECENT.size() > MAX_RECENT) {
            RECENT.clear();
        }
        return source.length() > MAX_RECENT_LENGTH
                ? new Regex(source, "")
                : RECENT.computeIfAbsent(source, key -> new Regex(key, ""));
    }

    Regex with(String newFlags) {
        Regex variant = flagged;
        if (variant == null || !variant.flags.equals(newFlags)) {
            variant = new Regex(source, newFlags);
            flagged = variant;
        }
        return variant;
    }

    boolean isIn(String text) {
        return find(text, 0, false) != null;
    }

    /** Up to so many matches that do not overlap, from an index on. */
    List<Match> findAll(String text, int from, long limit) {
        boolean longest = compiled().translation().alternates && !compiled().translation().lazy;
        List<Match> matches = new ArrayList<>();
        for (int at = from; at <= text.length() && matches.size() < limit; ) {
            Match match = find(text, at, longest);
            if (match == null) {
                break;
            }
            matches.add(match);
            at = match.end(0);
            if (at == match.start(0)) {
                at += at < text.length() ? Character.charCount(text.codePointAt(at)) : 1;
            }
        }
        return matches;
    }

    private @Nullable Match find(String text, int from, boolean longest) {
        Translation translation = compiled().translation();
        if (!longest || translation.needsBacktracking) {
            long steps = (text.length() + 1L) * STEPS_PER_CHARACTER
                    + (translation.needsBacktracking ? LAST_RESORT_STEPS : 0);
            try {
                Matcher matcher = compiled().pattern().matcher(new MeteredText(text, steps));
                return matcher.find(from) ? match(text, matcher.groupCount(), matcher::start, matcher::end) : null;
            } catch (MeteredText.Exhausted | StackOverflowError tooHard) {
                if (translation.needsBacktracking) {
                    throw Translation.invalid("regular expression is too complex");
                }
            }
        }
        com.google.re2j.Matcher matcher = linear().matcher(text);
        return matcher.find(from) ? match(text, matcher.groupCount(), matcher::start, matcher::end) : null;
    }

    private static Match match(String text, int groups, IntUnaryOperator start, IntUnaryOperator end) {
        int[] offsets = new int[2 * groups + 2];
        for (int group = 0; group <= groups; group++) {
            offsets[2 * group] = start.applyAsInt(group);
            offsets[2 * group + 1] = end.applyAsInt(group);
        }
        return new Match(text, offsets);
    }

    private Compiled compiled() {
        Compiled known = compiled;
        if (known == null) {
            Translation translation = new Translation(source, flags);
            int options = Pattern.UNIX_LINES
                    | Pattern.DOTALL
                    | (translation.ignoresCase ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0);
            try {
                known = new Compiled(translation, Pattern.compile(translation.text.toString(), options));
            } catch (PatternSyntaxException invalid) {
                throw Translation.invalid(invalid.getDescription());
            }
            compiled = known;
        }
        return known;
    }

    private com.google.re2j.Pattern linear() {
        com.google.re2j.Pattern known = linear;
        if (known == null) {
            Translation translation = compiled().translation();
            int options = com.google.re2j.Pattern.DOTALL
                    | (translation.ignoresCase ? com.google.re2j.Pattern.CASE_INSENSITIVE : 0)
                    | (translation.lazy ? 0 : com.google.re2j.Pattern.LONGEST_MATCH);
            try {
                known = com.google.re2j.Pattern.compile(translation.text.toString(), options);
            } catch (com.google.re2j.PatternSyntaxException invalid) {
                throw Translation.invalid(invalid.getDescription());
            }
            linear = known;
        }
        return known;
    }
}
