package dev.tufa.execution.runtime;

import org.apache.calcite.rel.core.CorrelationId;
import org.jspecify.annotations.Nullable;

/**
 * Names a value that one operator hands to those below it while they run, such as a join's keys for a scan.
 *
 * @param name anything that equals no other slot's name
 */
@SuppressWarnings("UnusedTypeParameter") // It types Context.with and Context.find.
public record Slot<T>(Object name) {
    public static <T> Slot<T> fresh() {
        return new Slot<>(new Object());
    }

    /** The boxed row that a correlation variable stands for. */
    public static Slot<@Nullable Object[]> of(CorrelationId variable) {
        return new Slot<>(variable);
    }
}
