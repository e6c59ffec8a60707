package dev.tufa.execution.runtime;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One lazily made value for each lane, which so needs no lock. */
public final class PerLane<T> {
    private final List<@Nullable T> values;
    private final Function<Lane, T> factory;

    PerLane(int lanes, Function<Lane, T> factory) {
        this.values = new ArrayList<>(Collections.nCopies(lanes, null));
        this.factory = factory;
    }

    public T get(Lane lane) {
        T value = values.get(lane.index());
        if (value == null) {
            value = factory.apply(lane);
            values.set(lane.index(), value);
        }
        return value;
    }

    /** The values that were made, once no lane is running. */
    public List<T> all() {
        List<T> made = new ArrayList<>();
        for (T value : values) {
            if (value != null) {
                made.add(value);
            }
        }
        return made;
    }
}
