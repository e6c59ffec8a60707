package dev.tufa.functions.array;

import dev.tufa.functions.Errors;
import dev.tufa.functions.regex.Regex;
import dev.tufa.functions.regex.RegexFunctions;
import dev.tufa.functions.text.LikePattern;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The functions that compare an array's elements. */
public final class ArraySearch {
    public static final String SIGNATURES = """
            holds_for_any(any, text, any[]) bool?
            holds_for_all(any, text, any[]) bool?
            is_element(any, any[]) bool? safe
            @>(any[], any[]) bool = contains safe
            <@(any[], any[]) bool = isContained safe
            &&(any[], any[]) bool = overlaps safe
            array_position(any[], any, int4=1) int4? safe
            array_positions(any[], any) int4[] safe
            array_remove(any[], any) any[] safe
            array_replace(any[], any, any) any[] safe
            width_bucket(any, any[]) int4 safe
            """;

    /** The operator of ANY or ALL. */
    public interface Test {
        boolean holds(Object value, Object element, Comparator<Object> order);

        static Test of(String symbol) {
            return switch (symbol) {
                case "=" -> (a, b, order) -> order.compare(a, b) == 0;
                case "<>", "!=" -> (a, b, order) -> order.compare(a, b) != 0;
                case "<" -> (a, b, order) -> order.compare(a, b) < 0;
                case "<=" -> (a, b, order) -> order.compare(a, b) <= 0;
                case ">" -> (a, b, order) -> order.compare(a, b) > 0;
                case ">=" -> (a, b, order) -> order.compare(a, b) >= 0;
                case "~~" -> (a, b, order) -> LikePattern.like((String) a, LikePattern.of((String) b));
                case "~~*" -> (a, b, order) -> LikePattern.ilike((String) a, LikePattern.of((String) b));
                case "~" -> (a, b, order) -> RegexFunctions.matches((String) a, Regex.of((String) b));
                case "~*" -> (a, b, order) -> RegexFunctions.matchesIgnoringCase((String) a, Regex.of((String) b));
                case "!~~", "!~~*", "!~", "!~*" -> {
                    Test positive = of(symbol.substring(1));
                    yield (a, b, order) -> !positive.holds(a, b, order);
                }
                default -> throw Errors.unsupported("operator " + symbol + " is not supported with ANY or ALL");
            };
        }
    }

    /** An array to look values up in. It is sorted once it is asked again, as a constant one is for each row. */
    public static final class Elements {
        private final List<?> values;
        private final boolean hasNull;
        private boolean asked;
        private volatile Object @Nullable [] sorted;

        private Elements(List<?> values) {
            this.values = values;
            hasNull = values.stream().anyMatch(Objects::isNull);
        }

        public static Elements of(List<?> array) {
            return new Elements(array);
        }

        boolean contains(Object value, Comparator<Object> order) {
            Object[] known = sorted;
            if (known == null) {
                if (!asked) {
                    asked = true;
                    return arrayPosition(values, value, 1, order) != null;
                }
                known = withoutNulls(values, order).toArray();
                sorted = known;
            }
            return Arrays.binarySearch(known, value, order) >= 0;
        }
    }

    private ArraySearch() {}

    public static @Nullable Long holdsForAny(
            @Nullable Object value, Test test, List<?> array, Comparator<Object> order) {
        return quantify(value, test, array, order, true);
    }

    public static @Nullable Long holdsForAll(
            @Nullable Object value, Test test, List<?> array, Comparator<Object> order) {
        return quantify(value, test, array, order, false);
    }

    /** {@code value = ANY (array)}. */
    public static @Nullable Long isElement(@Nullable Object value, Elements elements, Comparator<Object> order) {
        if (value != null && elements.contains(value, order)) {
            return 1L;
        }
        return elements.hasNull || (value == null && !elements.values.isEmpty()) ? null : 0L;
    }

    private static @Nullable Long quantify(
            @Nullable Object value, Test test, List<?> array, Comparator<Object> order, boolean decisive) {
        boolean unknown = false;
        for (Object element : array) {
            if (value == null || element == null) {
                unknown = true;
            } else if (test.holds(value, element, order) == decisive) {
                return decisive ? 1L : 0L;
            }
        }
        return unknown ? null : Long.valueOf(decisive ? 0 : 1);
    }

    public static boolean contains(List<?> array, List<?> part, Comparator<Object> order) {
        Set<Object> elements = withoutNulls(array, order);
        return part.stream().allMatch(element -> element != null && elements.contains(element));
    }

    public static boolean isContained(List<?> part, List<?> array, Comparator<Object> order) {
        return contains(array, part, order);
    }

    public static boolean overlaps(List<?> a, List<?> b, Comparator<Object> order) {
        Set<Object> elements = withoutNulls(a, order);
        return b.stream().anyMatch(element -> element != null && elements.contains(element));
    }

    private static Set<Object> withoutNulls(List<?> array, Comparator<Object> order) {
        Set<Object> elements = new TreeSet<>(order);
        array.stream().filter(element -> element != null).forEach(elements::add);
        return elements;
    }

    private static boolean same(@Nullable Object a, @Nullable Object b, Comparator<Object> order) {
        return a == b || (a != null && b != null && order.compare(a, b) == 0);
    }

    public static @Nullable Long arrayPosition(
            List<?> array, @Nullable Object value, long start, Comparator<Object> order) {
        for (long position = Math.max(start, 1); position <= array.size(); position++) {
            if (same(array.get((int) position - 1), value, order)) {
                return position;
            }
        }
        return null;
    }

    public static List<?> arrayPositions(List<?> array, @Nullable Object value, Comparator<Object> order) {
        List<Long> positions = new ArrayList<>();
        for (Long at = arrayPosition(array, value, 1, order);
                at != null;
                at = arrayPosition(array, value, at + 1, order)) {
            positions.add(at);
        }
        return Collections.unmodifiableList(positions);
    }

    public static List<?> arrayRemove(List<?> array, @Nullable Object value, Comparator<Object> order) {
        return array.stream().filter(element -> !same(element, value, order)).toList();
    }

    public static List<?> arrayReplace(
            List<?> array, @Nullable Object value, @Nullable Object replacement, Comparator<Object> order) {
        List<@Nullable Object> replaced = new ArrayList<>(array);
        replaced.replaceAll(element -> same(element, value, order) ? replacement : element);
        return Collections.unmodifiableList(replaced);
    }

    /** How many of the sorted lower bounds are not above the value. */
    public static @Nullable Long widthBucket(@Nullable Object value, List<?> bounds, Comparator<Object> order) {
        return value == null
                ? null
                : bounds.stream()
                        .filter(bound -> bound != null && order.compare(bound, value) <= 0)
                        .count();
    }
}
