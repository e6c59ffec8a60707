package dev.tufa.execution.operator;

import dev.tufa.execution.runtime.Consumer;
import dev.tufa.execution.runtime.Context;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.rules.physical.PhysicalWindow;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;

/** Window functions. */
public record WindowRows(Operator input, PhysicalWindow window) implements Operator {
    @Override
    public void run(Context context, Consumer consumer) {
        throw new TufaException(SqlState.FEATURE_NOT_SUPPORTED, "window functions are not supported");
    }
}
