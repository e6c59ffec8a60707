package dev.tufa.execution.operator;

import dev.tufa.execution.runtime.Consumer;
import dev.tufa.execution.runtime.Context;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.execution.runtime.Slot;

/** The rows that an operator above has bound to a slot: a partition, or the last round of a recursion. */
public record ReadSlot(Slot<Operator> slot) implements Operator {
    @Override
    public void run(Context context, Consumer consumer) {
        context.get(slot).run(context, consumer);
    }
}
