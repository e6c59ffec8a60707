package dev.tufa.engine;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;

/** Gives every failure a SQLSTATE and words that a user can read. */
public final class Errors {
    private Errors() {}

    public static TufaException explain(Throwable failure) {
        // Calcite and thread pools wrap what they catch.
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof TufaException known) {
                return known;
            } else if (cause instanceof StackOverflowError) {
                return new TufaException(SqlState.STATEMENT_TOO_COMPLEX, "the statement is nested too deeply");
            } else if (cause instanceof OutOfMemoryError) {
                return new TufaException(
                        SqlState.OUT_OF_MEMORY, "out of memory; give Java a larger heap with -Xmx", cause);
            } else if (cause instanceof IOException) {
                return new TufaException(SqlState.IO_ERROR, String.valueOf(cause.getMessage()), cause);
            }
        }
        Throwable root = Throwables.getRootCause(failure);
        String detail =
                Objects.toString(root.getMessage(), "").lines().findFirst().orElse("");
        String origin = Arrays.stream(root.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("dev.tufa."))
                .map(frame -> " in " + frame.getFileName() + ":" + frame.getLineNumber())
                .findFirst()
                .orElse("");
        return new TufaException(
                SqlState.INTERNAL_ERROR,
                "internal error" + origin + (detail.isEmpty() ? "" : ": " + Ascii.truncate(detail, 300, "...")),
                failure);
    }
}
