package dev.tufa.enforcers;

import dev.tufa.cost.CostProfile;

/**
 * Where a plan will run, and what the search may do about it.
 *
 * @param pinned whether the caller set {@code partitions}, so that even small inputs must be spread over them
 * @param broadcastLimit the most bytes that an equi-join may broadcast
 * @param reuseShuffles whether an operator may rely on a hashing that was done for another
 * @param costNoiseSeed if not 0, scrambles each operator's cost, so that tests meet plans that never win otherwise
 */
public record Target(
        CostProfile profile,
        int partitions,
        boolean pinned,
        long broadcastLimit,
        boolean reuseShuffles,
        long costNoiseSeed) {
    /** Whether threads share the work of every operator, so that where a row is does not matter. */
    public boolean pooled() {
        return profile.sharedMemory() && !pinned;
    }
}
