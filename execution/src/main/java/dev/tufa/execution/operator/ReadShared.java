package dev.tufa.execution.operator;

import dev.tufa.execution.runtime.Consumer;
import dev.tufa.execution.runtime.Context;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.execution.runtime.Rows;
import dev.tufa.execution.runtime.Slot;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;

/** The rows of a subplan that runs once for all its readers. They are kept until the run ends. */
public record ReadShared(Operator source, List<RelDataType> types, Slot<Rows> slot) implements Operator {
    private static final double MEMORY_SHARE = 0.25;

    @Override
    public void run(Context context, Consumer consumer) {
        context.shared(slot, this::compute).run(context, consumer);
    }

    private Rows compute(Context context) {
        Rows rows = Rows.spilling(context, types, MEMORY_SHARE);
        try {
            source.run(context, rows);
            return rows;
        } catch (RuntimeException failure) {
            // The reader may be run again, by an operator that frees memory and spills.
            rows.close();
            throw failure;
        }
    }
}
