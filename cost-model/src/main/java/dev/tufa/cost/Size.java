package dev.tufa.cost;

/**
 * How much data a stream holds.
 *
 * @param width bytes in a row
 */
public record Size(double rows, double width) {
    /** Estimates are capped here, so that no product or sum of them overflows to infinity. */
    private static final double MAX_ROWS = 1e100;

    public Size {
        rows = Math.min(rows, MAX_ROWS);
    }

    public double bytes() {
        return rows * width;
    }
}
