package dev.tufa.rules.join;

import dev.tufa.rules.join.search.SearchOptions;
import java.util.Set;

/**
 * What a user may change about join ordering.
 *
 * @param budget how many pairs of inputs the search of one region may cost before it turns to heuristics
 * @param disabledRules names of rules not to apply; those that are not in {@link JoinPlanner#ruleNames} are ignored
 * @param costNoiseSeed any seed but 0 scrambles the costs, for testing that every order gives the same answer
 */
public record JoinSettings(long budget, Set<String> disabledRules, long costNoiseSeed) {
    public static final JoinSettings DEFAULT = new JoinSettings(SearchOptions.DEFAULT_BUDGET, Set.of(), 0);
}
