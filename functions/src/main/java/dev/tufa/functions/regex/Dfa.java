package dev.tufa.functions.regex;

import com.google.common.primitives.ImmutableIntArray;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A deterministic automaton, built as texts reach its states. A state lists the {@link Nfa}'s live paths by priority, and
 * a step says where each path came from, so that groups can be read off backwards. Safe for any thread: steps are
 * immutable, and threads that race to fill a table write equal ones.
 */
final class Dfa {
    /** Stands for the character before a text's first, or after its last. */
    static final int EDGE = -1;

    static final int TABLE_SIZE = 128;

    /** Roughly the words of memory that one expression may keep. Further steps are worked out each time. */
    private static final long CACHE_WORDS = 1 << 17;

    /**
     * @param previous as much of the last character as anchors need: {@link #EDGE}, a newline or a blank
     * @param longest whether paths go on although one of higher priority has matched
     */
    record Paths(ImmutableIntArray nodes, int previous, boolean longest) {}

    /** How a path got where it is: from which path of the state before, and past which marks. */
    record Origin(int path, ImmutableIntArray slots) {
        boolean isIdle(int place) {
            return path == place && slots.isEmpty();
        }
    }

    static final class State {
        /** By ASCII character, and last for the end of the text. */
        final @Nullable Step[] table;

        private final Paths paths;
        private final boolean kept;
        private final Map<Integer, Step> beyondTable = new ConcurrentHashMap<>(0);

        /** Characters that act alike share a step, so that a run of them is quick. */
        private final Map<Step, Step> distinct = new ConcurrentHashMap<>(0);

        private State(Paths paths, boolean kept) {
            this.paths = paths;
            this.kept = kept;
            table = new Step[TABLE_SIZE + 1];
        }
    }

    /**
     * @param origins one for each of the target's paths
     * @param match set if a match ends ahead of this step's character
     * @param last whether there are no paths left
     * @param idle whether each path stays in its place and passes no mark
     */
    record Step(
            State target, List<Origin> origins, @Nullable Origin match, boolean last, boolean idle) {}

    private final Nfa nfa;
    private final Map<Paths, State> states = new ConcurrentHashMap<>();
    private final AtomicLong words = new AtomicLong();
    private final State[] starts = new State[6];

    Dfa(Nfa nfa) {
        this.nfa = nfa;
        for (int i = 0; i < starts.length; i++) {
            boolean longest = i >= 3;
            int previous = i % 3 == 0 ? EDGE : i % 3 == 1 ? '\n' : ' ';
            starts[i] = state(new Paths(ImmutableIntArray.of(longest ? nfa.start : nfa.search), previous, longest));
        }
    }

    int groups() {
        return nfa.groups;
    }

    /** The state that looks for the first match from a position on, or else for the longest one right there. */
    State start(String text, int position, boolean longest) {
        return starts[(longest ? 3 : 0) + (position == 0 ? 0 : text.charAt(position - 1) == '\n' ? 1 : 2)];
    }

    /** The step for a code point, or {@link #EDGE}, that is not in the state's table. */
    Step step(State state, int c) {
        Step step = state.beyondTable.get(c);
        if (step == null) {
            step = workOut(state.paths, c);
            if (state.kept && step.target.kept && hasRoom(8L * step.origins.size() + 8)) {
                step = state.distinct.computeIfAbsent(step, first -> first);
                if (c < TABLE_SIZE) {
                    state.table[c == EDGE ? TABLE_SIZE : c] = step;
                } else {
                    state.beyondTable.put(c, step);
                }
            }
        }
        return step;
    }

    private boolean hasRoom(long more) {
        return words.addAndGet(more) <= CACHE_WORDS;
    }

    private State state(Paths paths) {
        State known = states.get(paths);
        if (known != null) {
            return known;
        }
        return hasRoom(TABLE_SIZE + paths.nodes.length())
                ? states.computeIfAbsent(paths, key -> new State(key, true))
                : new State(paths, false);
    }

    private record Pending(int node, Origin origin) {}

    /** Follows each path, best first, through the nodes that consume nothing, and then over the character. */
    private Step workOut(Paths paths, int c) {
        Deque<Pending> pending = new ArrayDeque<>();
        for (int path = 0; path < paths.nodes.length(); path++) {
            pending.addLast(new Pending(paths.nodes.get(path), new Origin(path, ImmutableIntArray.of())));
        }
        BitSet visited = new BitSet();
        ImmutableIntArray.Builder targets = ImmutableIntArray.builder();
        List<Origin> origins = new ArrayList<>();
        Origin match = null;
        while (!pending.isEmpty() && (match == null || paths.longest)) {
            Pending next = pending.pop();
            Origin origin = next.origin;
            if (visited.get(next.node)) {
                continue;
            }
            visited.set(next.node);
            Nfa.Node node = nfa.nodes.get(next.node);
            if (node instanceof Nfa.Choice choice) {
                pending.push(new Pending(choice.other(), origin));
                pending.push(new Pending(choice.preferred(), origin));
            } else if (node instanceof Nfa.Mark mark) {
                ImmutableIntArray slots = ImmutableIntArray.builder()
                        .addAll(origin.slots)
                        .add(mark.slot())
                        .build();
                pending.push(new Pending(mark.next(), new Origin(origin.path, slots)));
            } else if (node instanceof Nfa.Check check && holds(check.anchor(), paths.previous, c)) {
                pending.push(new Pending(check.next(), origin));
            } else if (node instanceof Nfa.Consume consume
                    && c != EDGE
                    && consume.accepts().test(c)) {
                targets.add(consume.next());
                origins.add(origin);
            } else if (node instanceof Nfa.Accept) {
                match = origin;
            }
        }
        State target = state(new Paths(targets.build(), c == '\n' ? c : ' ', paths.longest));
        boolean idle = IntStream.range(0, origins.size())
                .allMatch(path -> origins.get(path).isIdle(path));
        return new Step(target, List.copyOf(origins), match, origins.isEmpty(), idle);
    }

    private static boolean holds(Nfa.Anchor anchor, int previous, int next) {
        return switch (anchor) {
            case TEXT_START -> previous == EDGE;
            case TEXT_END -> next == EDGE;
            case LINE_START -> previous == EDGE || previous == '\n';
            case LINE_END -> next == EDGE || next == '\n';
        };
    }
}
