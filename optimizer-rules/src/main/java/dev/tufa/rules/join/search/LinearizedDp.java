package dev.tufa.rules.join.search;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the cheapest bushy tree in which every subtree covers a run of a given sequence, in cubic time. */
final class LinearizedDp {
    private LinearizedDp() {}

    /** The most pairs that {@link #search} looks at for a sequence of this length. */
    static long work(int length) {
        return (long) length * length * length / 6;
    }

    /** Returns null if the graph allows no such tree. */
    static @Nullable JoinTree search(Joiner joiner, List<JoinTree> sequence) {
        int size = sequence.size();
        @Nullable JoinTree[][] best = new JoinTree[size][size];
        for (int first = size - 1; first >= 0; first--) {
            best[first][first] = sequence.get(first);
            for (int split = first; split < size - 1; split++) {
                JoinTree head = best[first][split];
                if (head == null) {
                    continue;
                }
                for (int last = split + 1; last < size; last++) {
                    JoinTree tail = best[split + 1][last];
                    if (tail != null && joiner.connected(head, tail)) {
                        best[first][last] = joiner.improve(best[first][last], head, tail);
                    }
                }
            }
        }
        return best[0][size - 1];
    }
}
