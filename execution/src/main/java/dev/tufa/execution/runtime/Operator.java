package dev.tufa.execution.runtime;

/**
 * A compiled part of a plan. It is immutable and keeps each run's state on the stack, so it can run many times, and on
 * many connections at once.
 */
public interface Operator {
    /** Pushes all of its rows to {@code consumer}, on any of the context's lanes, and returns when they are consumed. */
    void run(Context context, Consumer consumer);
}
