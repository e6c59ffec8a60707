package dev.tufa.execution.runtime;

/** Thrown by a consumer that wants no more rows. It unwinds the producers, and whoever made it catches it. */
public final class Stop extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Stop() {
        super(null, null, false, false);
    }
}
