package dev.tufa.execution.storage;

import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import org.jspecify.annotations.Nullable;

/** A row breaks a constraint. The writer, which knows where the row came from, makes the user's error of it. */
final class RowRejected extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final long row;
    private final SqlState state;

    RowRejected(long row, SqlState state, String reason) {
        super(reason);
        this.row = row;
        this.state = state;
    }

    /** The row's number among those being added. */
    long row() {
        return row;
    }

    TufaException toError(@Nullable String place) {
        return new TufaException(state, (place == null ? "" : place + ": ") + getMessage());
    }
}
