package dev.tufa.rules.join.search;

/** What the search minimises. */
public enum JoinCost {
    /** The sum of all joins' rows, known as C<sub>out</sub>. */
    OUTPUT_ROWS,

    /** The time of pipelined hash joins whose built keys filter the scans that probe them. */
    HASH_JOINS
}
