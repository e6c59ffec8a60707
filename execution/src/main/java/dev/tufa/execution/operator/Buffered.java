package dev.tufa.execution.operator;

import dev.tufa.execution.runtime.Consumer;
import dev.tufa.execution.runtime.Context;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.execution.runtime.Rows;
import dev.tufa.execution.runtime.Slot;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;

/** Keeps the rows of an input in a slot, for a body that reads them more than once. */
public record Buffered(Operator input, List<RelDataType> types, Slot<Operator> slot, Operator body)
        implements Operator {
    private static final double MEMORY_SHARE = 0.25;

    @Override
    public void run(Context context, Consumer consumer) {
        try (Rows rows = Rows.spilling(context, types, MEMORY_SHARE)) {
            input.run(context, rows);
            body.run(context.with(slot, rows), consumer);
        }
    }
}
