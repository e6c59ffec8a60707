package dev.tufa.execution.runtime;

/** Where an operator's rows go. */
public interface Consumer {
    /** A sink for one lane. A lane may be opened more than once, as it is by each branch of a union. */
    Sink open(Lane lane);
}
