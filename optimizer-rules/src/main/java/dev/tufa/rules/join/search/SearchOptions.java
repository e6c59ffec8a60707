package dev.tufa.rules.join.search;

/**
 * How to search.
 *
 * @param budget how many pairs of inputs an exact search may cost
 * @param noiseSeed any seed but 0 scrambles the costs, so that tests meet orders that never win otherwise
 */
public record SearchOptions(JoinCost cost, long budget, long noiseSeed) {
    public static final long DEFAULT_BUDGET = 300_000;

    /** The most that is of use: a larger search would not fit in memory. */
    static final long MAX_BUDGET = 100_000_000;

    public SearchOptions {
        budget = Math.min(budget, MAX_BUDGET);
    }
}
