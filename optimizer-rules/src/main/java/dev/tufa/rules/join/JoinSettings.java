package dev.tufa.rules.join;

import dev.tufa.rules.join.search.JoinSearch;
import java.util.Set;

/**
 * What a user may change about join ordering.
 *
 * @param budget how many pairs of inputs the search of one region may cost before it turns to heuristics
 * @param disabledRules names of rules not to apply; those that are not in {@link JoinPlanner#ruleNames} are ignored
 */
public record JoinSettings(long budget, Set<String> disabledRules) {
    public static final JoinSettings DEFAULT = new JoinSettings(JoinSearch.DEFAULT_BUDGET, Set.of());
}
