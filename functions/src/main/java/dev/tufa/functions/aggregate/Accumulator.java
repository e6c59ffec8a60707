package dev.tufa.functions.aggregate;

import org.jspecify.annotations.Nullable;

/** The state of one aggregate over one group. Values are boxed. */
public interface Accumulator {
    /** Takes in one row's arguments, nulls too. The caller may reuse the array. */
    void add(@Nullable Object[] arguments);

    /** Takes in the rows of another accumulator of the same call, as if they came after its own; that one is unchanged. */
    void merge(Accumulator other);

    /** The aggregate so far. More rows may follow. */
    @Nullable
    Object result();

    /** Whether it holds on to the values that it is given, and so grows with them. */
    default boolean keepsValues() {
        return false;
    }
}
