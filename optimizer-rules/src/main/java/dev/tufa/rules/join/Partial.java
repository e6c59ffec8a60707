package dev.tufa.rules.join;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Rows that each stand for several rows of the join as written.
 *
 * @param weights columns of counts, whose product says for how many
 * @param states for each call already computed in part, by its place in the aggregate, where that part is
 */
record Partial(Built built, List<Integer> weights, Map<Integer, State> states) {
    /** A column of partial results, which must still be multiplied by the counts of the rows joined since. */
    record State(int column, List<Integer> weights) {}

    static Partial plain(Built built) {
        return new Partial(built, List.of(), Map.of());
    }

    /** The bookkeeping for the join of these rows with others. */
    Partial joined(Partial other, Built join) {
        Map<Integer, State> both = new HashMap<>();
        states.forEach((call, state) -> both.put(call, new State(state.column, concat(state.weights, other.weights))));
        other.states.forEach((call, state) -> both.put(call, new State(state.column, concat(state.weights, weights))));
        return new Partial(join, concat(weights, other.weights), both);
    }

    private static List<Integer> concat(List<Integer> a, List<Integer> b) {
        List<Integer> both = new ArrayList<>(a);
        both.addAll(b);
        return both;
    }
}
