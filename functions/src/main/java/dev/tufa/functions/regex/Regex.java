package dev.tufa.functions.regex;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * A regular expression with PostgreSQL's syntax and flags. An automaton matches it in linear time. One that looks around
 * or refers back goes to Java's matcher, which can backtrack without end and so gets a budget of steps.
 */
public final class Regex {
    private static final int STEPS_PER_CHARACTER = 64;
    private static final long FURTHER_STEPS = 50_000_000;

    /** Spares compiling again for each row when the expressions come from a column. */
    private static final Map<String, Regex> RECENT = new ConcurrentHashMap<>();

    private static final int MAX_RECENT = 64;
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

        boolean has(int group) {
            return group <= groups() && start(group) >= 0;
        }

        @Nullable
        String group(int group) {
            return has(group) ? text.substring(start(group), end(group)) : null;
        }
    }

    private record Compiled(
            Translation translation,
            Pattern pattern,
            @Nullable Dfa dfa) {}

    private final String source;
    private final String flags;

    // Threads may race to fill these caches; each then makes an equal value.
    private volatile @Nullable Compiled compiled;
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
        Dfa dfa = compiled().dfa();
        return dfa == null ? backtrack(text, 0) != null : DfaRun.finds(dfa, text);
    }

    /** Up to so many matches that do not overlap, from an index on. */
    List<Match> findAll(String text, int from, long limit) {
        // A bad expression is an error even where there is no text to search.
        Compiled expression = compiled();
        List<Match> matches = new ArrayList<>(1);
        for (int at = from; at <= text.length() && matches.size() < limit; ) {
            Match match = find(expression, text, at);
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

    private @Nullable Match find(Compiled expression, String text, int from) {
        Translation translation = expression.translation();
        Dfa dfa = expression.dfa();
        int[] offsets = dfa == null
                ? backtrack(text, from)
                : DfaRun.find(dfa, text, from, translation.alternates && !translation.lazy);
        return offsets == null ? null : new Match(text, offsets);
    }

    private int @Nullable [] backtrack(String text, int from) {
        long steps = (text.length() + 1L) * STEPS_PER_CHARACTER + FURTHER_STEPS;
        Matcher matcher = compiled().pattern().matcher(new MeteredText(text, steps));
        try {
            if (!matcher.find(from)) {
                return null;
            }
        } catch (MeteredText.Exhausted | StackOverflowError tooHard) {
            throw Translation.invalid("regular expression is too complex");
        }
        int[] offsets = new int[2 * matcher.groupCount() + 2];
        Arrays.setAll(offsets, slot -> slot % 2 == 0 ? matcher.start(slot / 2) : matcher.end(slot / 2));
        return offsets;
    }

    private Compiled compiled() {
        Compiled known = compiled;
        if (known == null) {
            Translation translation = new Translation(source, flags);
            int options = Pattern.UNIX_LINES
                    | Pattern.DOTALL
                    | (translation.ignoresCase ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0);
            try {
                Pattern pattern = Pattern.compile(translation.text.toString(), options);
                Dfa dfa = translation.needsBacktracking ? null : new Dfa(new Nfa(translation, options));
                known = new Compiled(translation, pattern, dfa);
            } catch (PatternSyntaxException invalid) {
                throw Translation.invalid(invalid.getDescription());
            }
            compiled = known;
        }
        return known;
    }
}
