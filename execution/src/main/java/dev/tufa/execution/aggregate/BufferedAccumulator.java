package dev.tufa.execution.aggregate;

import dev.tufa.functions.aggregate.Accumulator;
import dev.tufa.spi.rex.BoxedValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** DISTINCT and ORDER BY within a call: keeps the rows, and hands them to the real accumulator at the end. */
final class BufferedAccumulator implements Accumulator {
    private final Supplier<Accumulator> factory;
    private final int arguments;
    private final Comparator<@Nullable Object[]> order;
    private final List<@Nullable Object[]> rows = new ArrayList<>();
    private final @Nullable Set<List<@Nullable Object>> seen;

    /** @param arguments how many of a row's values are arguments; the rest are only for ordering */
    BufferedAccumulator(
            Supplier<Accumulator> factory, int arguments, boolean distinct, Comparator<@Nullable Object[]> order) {
        this.factory = factory;
        this.arguments = arguments;
        this.order = order;
        seen = distinct ? new HashSet<>() : null;
    }

    @Override
    public void add(@Nullable Object[] row) {
        if (seen == null || seen.add(key(row))) {
            rows.add(row.clone());
        }
    }

    private List<@Nullable Object> key(@Nullable Object[] row) {
        List<@Nullable Object> key = new ArrayList<>(arguments);
        for (int i = 0; i < arguments; i++) {
            key.add(row[i] instanceof Double number ? (Object) BoxedValues.orderedBits(number) : row[i]);
        }
        return key;
    }

    @Override
    public void merge(Accumulator other) {
        ((BufferedAccumulator) other).rows.forEach(this::add);
    }

    @Override
    public @Nullable Object result() {
        rows.sort(order);
        Accumulator accumulator = factory.get();
        rows.forEach(row -> accumulator.add(Arrays.copyOf(row, arguments)));
        return accumulator.result();
    }
}
