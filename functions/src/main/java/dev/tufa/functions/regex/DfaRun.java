package dev.tufa.functions.regex;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One pass of a {@link Dfa} over a text, in time linear in the text's length. */
final class DfaRun {
    private static final int FIRST_STEPS = 8;

    private final Dfa dfa;
    private final String text;

    /** The steps that were not idle, without repeats, and where each one's repeats start and end. */
    private Dfa.Step[] steps = new Dfa.Step[FIRST_STEPS];

    private int[] bounds = new int[2 * FIRST_STEPS];
    private int count;

    private DfaRun(Dfa dfa, String text) {
        this.dfa = dfa;
        this.text = text;
    }

    static boolean finds(Dfa dfa, String text) {
        Dfa.State state = dfa.start(text, 0, false);
        for (int at = 0; ; ) {
            Dfa.Step step = step(dfa, state, text, at);
            if (step.match() != null || step.last()) {
                return step.match() != null;
            }
            at = after(step, state, text, at);
            state = step.target();
        }
    }

    /** The offsets of the leftmost match from a position on, as {@link Regex.Match} holds them. */
    static int @Nullable [] find(Dfa dfa, String text, int from, boolean longest) {
        int[] first = new DfaRun(dfa, text).run(from, false);
        return first == null || !longest ? first : new DfaRun(dfa, text).run(first[0], true);
    }

    private static Dfa.Step step(Dfa dfa, Dfa.State state, String text, int at) {
        int c = at < text.length() ? text.charAt(at) : Dfa.EDGE;
        Dfa.Step step = c < Dfa.TABLE_SIZE ? state.table[c == Dfa.EDGE ? Dfa.TABLE_SIZE : c] : null;
        return step != null ? step : dfa.step(state, c == Dfa.EDGE ? c : text.codePointAt(at));
    }

    /** The position after a step, and after all its repeats if it leads back to its own state. */
    private static int after(Dfa.Step step, Dfa.State state, String text, int at) {
        int next = at + Character.charCount(text.codePointAt(at));
        if (step.target() == state) {
            Dfa.@Nullable Step[] table = state.table;
            while (next < text.length() && text.charAt(next) < Dfa.TABLE_SIZE && table[text.charAt(next)] == step) {
                next++;
            }
        }
        return next;
    }

    private int @Nullable [] run(int from, boolean longest) {
        Dfa.State state = dfa.start(text, from, longest);
        Dfa.Origin match = null;
        int matchEnd = 0;
        for (int at = from; ; ) {
            Dfa.Step step = step(dfa, state, text, at);
            if (step.last()) {
                return step.match() != null
                        ? offsets(step.match(), at)
                        : match != null ? offsets(match, matchEnd) : null;
            }
            int next = after(step, state, text, at);
            if (step.match() != null) {
                match = step.match();
                matchEnd = before(next);
            }
            if (!step.idle()) {
                note(step, at, next);
            }
            at = next;
            state = step.target();
        }
    }

    private void note(Dfa.Step step, int from, int to) {
        if (count == steps.length) {
            steps = Arrays.copyOf(steps, 2 * count);
            bounds = Arrays.copyOf(bounds, 4 * count);
        }
        steps[count] = step;
        bounds[2 * count] = from;
        bounds[2 * count++ + 1] = to;
    }

    /** Walks back along the path that matched. The first mark met for a slot is the one that counts. */
    private int[] offsets(Dfa.Origin match, int end) {
        int[] offsets = new int[2 * dfa.groups() + 2];
        Arrays.fill(offsets, -1);
        int path = mark(match, end, offsets);
        for (int run = count - 1; offsets[0] < 0; run--) {
            int start = bounds[2 * run];
            for (int at = Math.min(end, bounds[2 * run + 1]); at > start; ) {
                Dfa.Origin origin = steps[run].origins().get(path);
                at = at == start + 1 || origin.isIdle(path) ? start : before(at);
                path = mark(origin, at, offsets);
            }
        }
        return offsets;
    }

    private int before(int at) {
        return at - Character.charCount(text.codePointBefore(at));
    }

    private static int mark(Dfa.Origin origin, int at, int[] offsets) {
        for (int i = 0; i < origin.slots().length(); i++) {
            int slot = origin.slots().get(i);
            offsets[slot] = offsets[slot] < 0 ? at : offsets[slot];
        }
        return origin.path();
    }
}
