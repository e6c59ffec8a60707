package dev.tufa.functions.array;

import dev.tufa.functions.Errors;
import dev.tufa.functions.RunContext;
import dev.tufa.functions.Values;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.LongStream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Builds, measures and takes apart arrays, which have one dimension and are numbered from 1. */
public final class ArrayFunctions {
    public static final String SIGNATURES = """
            array(any...) any[]! safe
            array_fill(any, int4[]) any[]
            subscript(any[], int4) any? safe
            subscript(any[], int8) any? safe
            slice(any[], int4=1, int4=2147483647) any[] safe
            trim_array(any[], int4) any[]
            cardinality(any[]) int4 safe
            array_length,array_upper(any[], int4) int4? safe
            array_lower(any[], int4) int4? safe
            array_ndims(any[]) int4? safe
            array_dims(any[]) text? safe
            array_cat,||(any[], any[]) any[] safe
            array_append,||(any[], any) any[]! safe
            array_prepend,||(any, any[]) any[]! safe
            array_to_string(any[], text) text safe
            array_to_string(any[], text, text) text safe
            unnest(any[]) any? set
            generate_subscripts(any[], int4) int4 set
            """;

    private static final int MAX_FILLED = 1 << 27;

    private ArrayFunctions() {}

    public static List<?> array(@Nullable Object[] elements) {
        return Collections.unmodifiableList(Arrays.asList(elements.clone()));
    }

    public static List<?> arrayFill(@Nullable Object element, List<?> lengths) {
        if (lengths.size() != 1) {
            throw Errors.unsupported("multidimensional arrays are not supported");
        }
        if (!(lengths.get(0) instanceof Long length) || length < 0 || length > MAX_FILLED) {
            throw new TufaException(SqlState.PROGRAM_LIMIT_EXCEEDED, "an array's size must be from 0 to " + MAX_FILLED);
        }
        return Collections.nCopies(length.intValue(), element);
    }

    public static @Nullable Object subscript(List<?> array, long position) {
        return position < 1 || position > array.size() ? null : array.get((int) position - 1);
    }

    public static List<?> slice(List<?> array, long first, long last) {
        long from = Math.max(first, 1) - 1;
        long to = Math.min(last, array.size());
        return from >= to
                ? List.of()
                : array(array.subList((int) from, (int) to).toArray());
    }

    public static List<?> trimArray(List<?> array, long count) {
        if (count < 0 || count > array.size()) {
            throw new TufaException(
                    SqlState.ARRAY_SUBSCRIPT_ERROR, "number of elements to trim must be between 0 and " + array.size());
        }
        return slice(array, 1, array.size() - count);
    }

    public static long cardinality(List<?> array) {
        return array.size();
    }

    /** An empty array has no dimensions. */
    public static @Nullable Long arrayLength(List<?> array, long dimension) {
        return dimension != 1 || array.isEmpty() ? null : cardinality(array);
    }

    public static @Nullable Long arrayLower(List<?> array, long dimension) {
        return arrayLength(array, dimension) == null ? null : 1L;
    }

    public static @Nullable Long arrayNdims(List<?> array) {
        return arrayLower(array, 1);
    }

    public static @Nullable String arrayDims(List<?> array) {
        return array.isEmpty() ? null : "[1:" + array.size() + "]";
    }

    /** A null array counts as an empty one, unless both are null. */
    public static @Nullable Object arrayCat(@Nullable Object first, @Nullable Object second) {
        if (first == null || second == null) {
            return first == null ? second : first;
        }
        List<@Nullable Object> joined = new ArrayList<>((List<?>) first);
        joined.addAll((List<?>) second);
        return Collections.unmodifiableList(joined);
    }

    public static @Nullable Object arrayAppend(@Nullable Object array, @Nullable Object element) {
        return arrayCat(array, Collections.singletonList(element));
    }

    public static @Nullable Object arrayPrepend(@Nullable Object element, @Nullable Object array) {
        return arrayCat(Collections.singletonList(element), array);
    }

    public static String arrayToString(List<?> array, String separator, RelDataType type, RunContext context) {
        return arrayToString(array, separator, null, type, context);
    }

    public static String arrayToString(
            List<?> array, String separator, @Nullable Object nullText, RelDataType type, RunContext context) {
        StringJoiner joined = new StringJoiner(separator);
        for (Object element : array) {
            if (element != null || nullText != null) {
                joined.add(element == null ? (String) nullText : Values.format(element, type, context.zone()));
            }
        }
        return joined.toString();
    }

    public static Iterator<?> unnest(List<?> array) {
        return array.iterator();
    }

    public static Iterator<?> generateSubscripts(List<?> array, long dimension) {
        return LongStream.rangeClosed(1, dimension == 1 ? array.size() : 0).iterator();
    }
}
