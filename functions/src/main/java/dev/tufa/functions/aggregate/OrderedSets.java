package dev.tufa.functions.aggregate;

import dev.tufa.functions.Errors;
import dev.tufa.functions.number.NumberText;
import dev.tufa.functions.time.Interval;
import dev.tufa.functions.time.Intervals;
import dev.tufa.spi.rex.BoxedValues;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.DoubleFunction;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** The aggregates with WITHIN GROUP. Their last two arguments are the sort key and whether it descends. */
public final class OrderedSets {
    public static final String SIGNATURES = """
            percentile_cont(float8, float8, bool) float8 ordered
            percentile_cont(float8, interval, bool) interval ordered
            percentile_cont(float8[], float8, bool) float8[] ordered
            percentile_cont(float8[], interval, bool) interval[] ordered
            percentile_disc(float8, any, bool) any ordered
            percentile_disc(float8[], any, bool) any[] ordered
            mode(any, bool) any ordered
            """;

    /** What these accumulators also offer, to a caller that collects the keys itself. */
    public interface Reader {
        /** @param direct the call's first argument, which is the same in every row */
        @Nullable
        Object read(Ranked keys, @Nullable Object direct, boolean descending);
    }

    private OrderedSets() {}

    public static Supplier<Accumulator> percentileCont(List<RelDataType> types) {
        return sorted(types, (values, fractions) -> forEach(fractions, fraction -> interpolate(values, fraction)));
    }

    public static Supplier<Accumulator> percentileDisc(List<RelDataType> types) {
        return sorted(
                types,
                (values, fractions) -> forEach(
                        fractions, fraction -> values.get(Math.max((int) Math.ceil(fraction * values.size()) - 1, 0))));
    }

    public static Supplier<Accumulator> mode(List<RelDataType> types) {
        Comparator<Object> order = BoxedValues.comparator(types.get(0));
        return sorted(types, (values, unused) -> {
            int best = 0;
            int bestLength = 0;
            for (int start = 0, end = 1; start < values.size(); end++) {
                if (end == values.size() || order.compare(values.get(start), values.get(end)) != 0) {
                    best = end - start > bestLength ? start : best;
                    bestLength = Math.max(bestLength, end - start);
                    start = end;
                }
            }
            return values.get(best);
        });
    }

    /** The result for a fraction, or the array of results for an array of them. */
    private static @Nullable Object forEach(@Nullable Object fractions, DoubleFunction<Object> percentile) {
        if (fractions instanceof List<?> list) {
            List<@Nullable Object> results = new ArrayList<>();
            list.forEach(fraction -> results.add(forEach(fraction, percentile)));
            return Collections.unmodifiableList(results);
        }
        if (!(fractions instanceof Double fraction)) {
            return null;
        }
        if (!(fraction >= 0 && fraction <= 1)) {
            throw Errors.outOfRange(
                    "percentile value " + NumberText.formatDouble(fraction) + " is not between 0 and 1");
        }
        return percentile.apply(fraction);
    }

    private static Object interpolate(List<Object> values, double fraction) {
        double position = fraction * (values.size() - 1);
        double share = position - Math.floor(position);
        Object low = values.get((int) position);
        if (share == 0) {
            return low;
        }
        Object high = values.get((int) position + 1);
        if (low instanceof Interval from) {
            return Intervals.add(from, Intervals.multiply(Intervals.subtract((Interval) high, from), share));
        }
        return (Double) low + share * ((Double) high - (Double) low);
    }

    private static Supplier<Accumulator> sorted(
            List<RelDataType> types, BiFunction<List<Object>, @Nullable Object, @Nullable Object> finisher) {
        Supplier<Ranked> bags = Ranked.of(types.get(types.size() - 2));
        return () -> new Sorted(bags.get(), finisher);
    }

    /** Keeps the keys, and the first argument, which is the same in every row. */
    private static final class Sorted implements Accumulator, Reader {
        private final BiFunction<List<Object>, @Nullable Object, @Nullable Object> finisher;
        private final Ranked keys;
        private @Nullable Object direct;
        private boolean descending;

        Sorted(Ranked keys, BiFunction<List<Object>, @Nullable Object, @Nullable Object> finisher) {
            this.keys = keys;
            this.finisher = finisher;
        }

        @Override
        public void add(@Nullable Object[] arguments) {
            Object key = arguments[arguments.length - 2];
            if (key != null) {
                if (keys.size() == 0) {
                    direct = arguments[0];
                    descending = arguments[arguments.length - 1] instanceof Long flag && flag != 0;
                }
                keys.add(key);
            }
        }

        @Override
        public void merge(Accumulator other) {
            Sorted that = (Sorted) other;
            if (that.keys.size() > 0) {
                keys.addAll(that.keys);
                direct = that.direct;
                descending = that.descending;
            }
        }

        @Override
        public @Nullable Object result() {
            return read(keys, direct, descending);
        }

        @Override
        public @Nullable Object read(Ranked keys, @Nullable Object direct, boolean descending) {
            List<Object> inOrder = new AbstractList<>() {
                @Override
                public Object get(int index) {
                    return keys.get(descending ? size() - 1 - index : index);
                }

                @Override
                public int size() {
                    return keys.size();
                }
            };
            return inOrder.isEmpty() ? null : finisher.apply(inOrder, direct);
        }

        @Override
        public boolean keepsValues() {
            return true;
        }
    }
}
