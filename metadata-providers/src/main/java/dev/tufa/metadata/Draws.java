package dev.tufa.metadata;

/** How many different values turn up among rows drawn by chance. */
final class Draws {
    private Draws() {}

    /** Of {@code distinct} values spread evenly over {@code before} rows, those left in {@code after} of the rows. */
    static double surviving(double distinct, double before, double after) {
        if (after >= before) {
            return distinct;
        }
        double rowsPerValue = Math.max(1, before / distinct);
        return Math.max(1, Math.min(after, distinct * anyOf(rowsPerValue, after / before)));
    }

    /** Of {@code possible} equally likely values, those seen in {@code rows} independent draws. */
    static double seen(double possible, double rows) {
        return Math.max(1, Math.min(rows, possible * anyOf(rows, 1 / Math.max(1, possible))));
    }

    /** The chance that at least one of some independent tries succeeds. */
    static double anyOf(double tries, double chance) {
        return chance >= 1 ? 1 : -Math.expm1(tries * Math.log1p(-chance));
    }
}
