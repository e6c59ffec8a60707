package dev.tufa.functions;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Functions that choose among, or count, values of any type. */
public final class Conditionals {
    static final String SIGNATURES = """
            greatest(any...) any safe
            least(any...) any safe
            nullif(any, any) any? safe
            num_nulls(printed...) int4! safe
            num_nonnulls(printed...) int4! safe
            """;

    private Conditionals() {}

    public static @Nullable Object greatest(Comparator<Object> order, @Nullable Object[] values) {
        return extreme(order, values, 1);
    }

    public static @Nullable Object least(Comparator<Object> order, @Nullable Object[] values) {
        return extreme(order, values, -1);
    }

    private static @Nullable Object extreme(Comparator<Object> order, @Nullable Object[] values, int sign) {
        Object best = null;
        for (Object value : values) {
            if (value != null && (best == null || Integer.signum(order.compare(value, best)) == sign)) {
                best = value;
            }
        }
        return best;
    }

    public static @Nullable Object nullif(@Nullable Object value, @Nullable Object other, Comparator<Object> order) {
        return value != null && other != null && order.compare(value, other) == 0 ? null : value;
    }

    public static long numNulls(@Nullable Object[] values) {
        return values.length - numNonnulls(values);
    }

    public static long numNonnulls(@Nullable Object[] values) {
        long count = 0;
        for (Object value : values) {
            count += value == null ? 0 : 1;
        }
        return count;
    }
}
