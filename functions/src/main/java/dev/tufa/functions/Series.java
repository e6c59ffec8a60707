package dev.tufa.functions;

import dev.tufa.functions.time.DateArithmetic;
import dev.tufa.functions.time.Interval;
import dev.tufa.spi.data.Numeric;
import java.math.BigDecimal;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** {@code generate_series}: from a start, by steps, while the stop is not passed. Values are made as they are read. */
public final class Series<T extends Comparable<T>> implements Iterator<T> {
    static final String SIGNATURES = """
            generate_series(int4, int4, int4=1) int4 = integers set
            generate_series(int8, int8, int8=1) int8 = integers set
            generate_series(numeric, numeric, numeric=1) numeric = decimals set
            generate_series(timestamp, timestamp, interval) timestamp = timestamps set
            generate_series(timestamptz, timestamptz, interval) timestamptz = instants set
            """;

    private final T stop;
    private final int direction;
    private final UnaryOperator<@Nullable T> step;
    private @Nullable T next;

    /** A step gives null if it leaves the type's range. */
    private Series(T start, T stop, int direction, UnaryOperator<@Nullable T> step) {
        if (direction == 0) {
            throw Errors.invalidParameter("step size cannot equal zero");
        }
        this.stop = stop;
        this.direction = direction;
        this.step = step;
        next = start;
    }

    public static Iterator<?> integers(long start, long stop, long step) {
        return new Series<>(
                start, stop, Long.signum(step), value -> (value + step > value) == (step > 0) ? value + step : null);
    }

    public static Iterator<?> decimals(BigDecimal start, BigDecimal stop, BigDecimal step) {
        return new Series<>(
                new Numeric(start),
                new Numeric(stop),
                step.signum(),
                value -> new Numeric(value.value().add(step)));
    }

    public static Iterator<?> timestamps(long start, long stop, Interval step) {
        return new Series<>(start, stop, step.compareTo(Interval.ZERO), value -> DateArithmetic.add(value, step));
    }

    public static Iterator<?> instants(long start, long stop, Interval step, RunContext context) {
        return new Series<>(
                start, stop, step.compareTo(Interval.ZERO), value -> DateArithmetic.addInZone(value, step, context));
    }

    @Override
    public boolean hasNext() {
        return next != null && Integer.signum(next.compareTo(stop)) != direction;
    }

    @Override
    public T next() {
        T value = next;
        if (value == null || !hasNext()) {
            throw new NoSuchElementException();
        }
        next = step.apply(value);
        return value;
    }
}
