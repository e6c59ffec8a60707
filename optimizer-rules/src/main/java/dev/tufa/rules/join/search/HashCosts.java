package dev.tufa.rules.join.search;

import dev.tufa.cost.Rates;
import org.apache.calcite.rel.core.JoinRelType;

/** The time of hash operators in nanoseconds, at the rates that price physical plans, from row counts alone. */
public final class HashCosts {
    private static final Rates RATES = Rates.DEFAULT;

    /** Of a hash table's entry with its key. */
    private static final double ENTRY_BYTES = 24;

    private static final double COLUMN_BYTES = 8;

    /** Passing on one value. */
    private static final double MOVE = 2 * RATES.call();

    /** The matches assumed for each left row of a join whose result does not show them. */
    private static final double HIDDEN_MATCHES = 4;

    private HashCosts() {}

    /** A join that returns {@code rows}, built on whichever side is cheaper. */
    public static double cheaperJoin(JoinRelType type, boolean keyed, double left, double right, double rows) {
        return Math.min(join(type, keyed, false, left, right, rows), join(type, keyed, true, right, left, rows));
    }

    private static double join(
            JoinRelType type, boolean keyed, boolean buildsLeft, double probing, double built, double rows) {
        double probes = probes(type, buildsLeft, probing, built, rows);
        return build(built, 1)
                + (keyed ? filter(probing, probes) + probe(probes, built, 1, rows) : loop(probing, built, rows));
    }

    /** {@code payload} counts the columns besides the key. */
    public static double build(double rows, int payload) {
        return rows * (RATES.build() + payload * MOVE);
    }

    public static double aggregate(double rows, double groups, int keys) {
        double lookUp = keys == 0 ? 0 : keys * RATES.group() + miss(groups, keys);
        return rows * (RATES.accumulate() + lookUp) + groups * RATES.newGroup();
    }

    /** A filter that removes nothing is dropped. */
    static double filter(double probing, double probes) {
        return probes < probing ? probing * RATES.keyFilter() : 0;
    }

    /** Each further row with the same key is as far away as the first, and so is each column of a match. */
    static double probe(double probes, double built, int payload, double rows) {
        double miss = miss(built, payload);
        return Math.max(probes, rows) * (RATES.probe() + miss) + rows * payload * (MOVE + miss);
    }

    static double loop(double probing, double built, double rows) {
        return (probing * built + rows) * MOVE;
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

    private static double miss(double entries, int columns) {
        return RATES.miss(entries * (ENTRY_BYTES + columns * COLUMN_BYTES));
    }
}
