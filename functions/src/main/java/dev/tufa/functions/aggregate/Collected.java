package dev.tufa.functions.aggregate;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An aggregate that needs all its rows: it keeps their arguments, one row after another, in a list. */
final class Collected implements Accumulator {
    private final int width;
    private final boolean keepsNulls;
    private final Function<List<@Nullable Object>, @Nullable Object> finisher;
    private final List<@Nullable Object> values = new ArrayList<>();

    private Collected(int width, boolean keepsNulls, Function<List<@Nullable Object>, @Nullable Object> finisher) {
        this.width = width;
        this.keepsNulls = keepsNulls;
        this.finisher = finisher;
    }

    /**
     * @param keepsNulls whether to keep a row whose first argument is null
     * @param finisher sees one row at least, and must neither keep nor change the list
     */
    static Supplier<Accumulator> of(
            int width, boolean keepsNulls, Function<List<@Nullable Object>, @Nullable Object> finisher) {
        return () -> new Collected(width, keepsNulls, finisher);
    }

    @Override
    public void add(@Nullable Object[] arguments) {
        for (int i = 0; i < width && (keepsNulls || arguments[0] != null); i++) {
            values.add(arguments[i]);
        }
    }

    @Override
    public void merge(Accumulator other) {
        values.addAll(((Collected) other).values);
    }

    @Override
    public @Nullable Object result() {
        return values.isEmpty() ? null : finisher.apply(values);
    }

    @Override
    public boolean keepsValues() {
        return true;
    }
}
