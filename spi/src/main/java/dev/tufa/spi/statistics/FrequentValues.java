package dev.tufa.spi.statistics;

import java.util.List;

/** Values in ascending order, each with its share of the table's rows. */
public final class FrequentValues {
    public static final FrequentValues NONE = new FrequentValues(List.of(), new double[0]);

    private final List<Object> values;
    private final double[] shares;
    private final double[] sharesBefore;
    private final double squaredShares;

    public FrequentValues(List<Object> values, double[] shares) {
        this.values = List.copyOf(values);
        this.shares = shares.clone();
        sharesBefore = new double[shares.length + 1];
        double squares = 0;
        for (int i = 0; i < shares.length; i++) {
            sharesBefore[i + 1] = sharesBefore[i] + shares[i];
            squares += shares[i] * shares[i];
        }
        squaredShares = squares;
    }

    public int size() {
        return shares.length;
    }

    public List<Object> values() {
        return values;
    }

    public double share(int index) {
        return shares[index];
    }

    /** The share of the values {@code [from, to)} together. */
    public double share(int from, int to) {
        return sharesBefore[to] - sharesBefore[from];
    }

    /** The chance that two rows hold the same frequent value. */
    public double collisionChance() {
        return squaredShares;
    }
}
