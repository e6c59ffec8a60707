package dev.tufa.jdbc;

/** What a Tufa statement unwraps to, for programs that measure the optimizer. */
public interface PlanningTime {
    /** The time that the statement's last query took from its text to its physical plan. */
    double planningMillis();
}
