package dev.tufa.functions;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** What a function may read besides its arguments: the connection's time zone, and when the statement began. */
public record RunContext(ZoneId zone, Instant now) {
    /** For code that is known to read neither. */
    static final RunContext NONE = new RunContext(ZoneOffset.UTC, Instant.EPOCH);
}
