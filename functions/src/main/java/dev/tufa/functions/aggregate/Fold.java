package dev.tufa.functions.aggregate;

import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An aggregate that combines its values, nulls aside, with an associative operation. */
final class Fold implements Accumulator {
    /** Makes the result from the combination of so many values. */
    interface Finisher {
        Object finish(Object combined, long count);
    }

    private record Definition(
            BinaryOperator<Object> combine,
            Finisher finisher,
            @Nullable Object ofNothing) {}

    private final Definition definition;
    private @Nullable Object combined;
    private long count;

    private Fold(Definition definition) {
        this.definition = definition;
    }

    static Supplier<Accumulator> of(BinaryOperator<Object> combine) {
        return of(combine, (combined, count) -> combined, null);
    }

    static Supplier<Accumulator> of(BinaryOperator<Object> combine, Finisher finisher, @Nullable Object ofNothing) {
        Definition definition = new Definition(combine, finisher, ofNothing);
        return () -> new Fold(definition);
    }

    @Override
    public void add(@Nullable Object[] arguments) {
        include(arguments[0], 1);
    }

    @Override
    public void merge(Accumulator other) {
        include(((Fold) other).combined, ((Fold) other).count);
    }

    private void include(@Nullable Object value, long values) {
        if (value != null) {
            combined = combined == null ? value : definition.combine().apply(combined, value);
            count += values;
        }
    }

    @Override
    public @Nullable Object result() {
        return combined == null ? definition.ofNothing() : definition.finisher().finish(combined, count);
    }
}
