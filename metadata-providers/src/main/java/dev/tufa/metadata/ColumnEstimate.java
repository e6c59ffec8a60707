package dev.tufa.metadata;

/**
 * The values of one of a node's columns.
 *
 * @param distinct how many values the column holds, not counting null
 * @param domain how many it would hold had no rows been dropped for reasons that have nothing to do with its value
 * @param allowed the values that conditions on the column have left
 */
record ColumnEstimate(double distinct, double domain, double nullShare, ValueSet allowed, Source source) {
    ColumnEstimate {
        distinct = Math.max(1, distinct);
        domain = Math.max(distinct, domain);
    }

    static ColumnEstimate of(double distinct, double nullShare, Source source) {
        return new ColumnEstimate(distinct, distinct, nullShare, ValueSet.ALL, source);
    }

    /** A column of which nothing is known. Few values make joins on it look dear, which is the safer mistake. */
    static ColumnEstimate unknown(double rows) {
        return of(Math.max(Math.min(rows, 10), Math.sqrt(rows)), 0, Source.GUESS);
    }

    /** This column once {@code before} rows have become {@code after}, chosen with no regard to its value. */
    ColumnEstimate thinned(double before, double after) {
        return after >= before
                ? this
                : new ColumnEstimate(Draws.surviving(distinct, before, after), domain, nullShare, allowed, source);
    }

    ColumnEstimate withNullShare(double share) {
        return new ColumnEstimate(distinct, domain, share, allowed, source);
    }
}
