package dev.tufa.metadata;

import java.util.List;

/**
 * Names the work of a subplan on one state of its data, whatever its aliases, columns and join order.
 *
 * @param joined for an inner join, the fingerprints of the relations that it joins
 */
public record Subplan(long fingerprint, List<Long> joined) {}
