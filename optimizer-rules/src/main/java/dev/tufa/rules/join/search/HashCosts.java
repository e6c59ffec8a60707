package dev.tufa.rules.join.search;

import org.apache.calcite.rel.core.JoinRelType;

/**
 * The time of pipelined hash operators, in units of one probe of a table that fits the processor's cache. A join's
 * built keys filter its probing side at the scan, which is much cheaper than probing.
 */
public final class HashCosts {
    static final double BUILD_ROW = 4;
    static final double BUILD_COLUMN = 0.5;
    private static final double OUTPUT_ROW = 0.5;
    private static final double FILTER_ROW = 0.15;
    private static final double UPDATE_ROW = 0.3;
    private static final double GROUP_KEY = 0.7;

    /** The size of a hash table at which half of the penalty for cache misses is paid. */
    private static final double CACHED_ROWS = 300_000;

    private static final double MAX_CACHE_PENALTY = 2;

    /** The matches assumed for each left row of a join whose result does not show them. */
    private static final double HIDDEN_MATCHES = 4;

    private HashCosts() {}

    /** A join that returns {@code rows}, built on whichever side is cheaper. */
    public static double cheaperJoin(JoinRelType type, boolean keyed, double left, double right, double rows) {
        return Math.min(
                join(keyed, left, probes(type, false, left, right, rows), right, rows),
                join(keyed, right, probes(type, true, right, left, rows), left, rows));
    }

    public static double build(double rows) {
        return rows * BUILD_ROW * cacheMisses(rows);
    }

    public static double aggregate(double rows, double groups, int keys) {
        return rows * (UPDATE_ROW + GROUP_KEY * keys * cacheMisses(groups)) + groups * BUILD_ROW;
    }

    static double join(boolean keyed, double probing, double probes, double built, double rows) {
        double matching = keyed ? probing * FILTER_ROW + probes * cacheMisses(built) : probing * built;
        return build(built) + matching + rows * OUTPUT_ROW;
    }

    /** How many probing rows pass the filter of built keys. Rows that the join preserves all pass. */
    public static double probes(JoinRelType type, boolean buildsLeft, double probing, double built, double rows) {
        double passing = switch (type) {
            case INNER -> rows;
            case SEMI -> buildsLeft ? built * HIDDEN_MATCHES : rows;
            case ANTI -> buildsLeft ? built * HIDDEN_MATCHES : probing;
            case LEFT -> buildsLeft ? rows : probing;
            default -> probing;
        };
        return Math.min(probing, passing);
    }

    private static double cacheMisses(double entries) {
        return 1 + MAX_CACHE_PENALTY * entries / (entries + CACHED_ROWS);
    }
}
