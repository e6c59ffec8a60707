package dev.tufa.metadata;

import com.google.common.collect.Range;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Tests the rows of a sampled column against a {@link ValueSet}, without boxing whole numbers. */
final class ValueTest {
    private final ValueSet values;

    /** The ends of the ranges, both included, as whole numbers in ascending order. */
    private final long[] lows;

    private final long[] highs;

    /** The values, if they are a list of texts. */
    private final @Nullable Set<String> texts;

    ValueTest(ValueSet values) {
        this.values = values;
        Set<Range<Point>> ranges = values.ranges().asRanges();
        Set<String> listed = new HashSet<>();
        long[] from = new long[ranges.size()];
        long[] to = new long[ranges.size()];
        int size = 0;
        for (Range<Point> range : ranges) {
            from[size] = (long) Math.ceil(ValueSet.least(range));
            to[size] = (long) Math.floor(ValueSet.greatest(range));
            size += from[size] <= to[size] ? 1 : 0;
            if (ValueSet.isSingle(range) && range.lowerEndpoint().text() != null) {
                listed.add(range.lowerEndpoint().text());
            }
        }
        lows = Arrays.copyOf(from, size);
        highs = Arrays.copyOf(to, size);
        texts = listed.size() == ranges.size() ? listed : null;
    }

    /** The numbers {@code [from, to)}. */
    static int[] rows(int from, int to) {
        int[] rows = new int[to - from];
        for (int i = 0; i < rows.length; i++) {
            rows[i] = from + i;
        }
        return rows;
    }

    /** Moves the rows that pass to the front of {@code rows[0..count)}, in order, and says how many they are. */
    int retain(Vector vector, int[] rows, int count) {
        if (vector.layout == Layout.LONG && lows.length == 1) {
            return retainBetween(vector, rows, count);
        }
        return retainIf(row -> vector.isNull(row) ? values.hasNull() : passes(vector, row), rows, count);
    }

    static int retainIf(IntPredicate test, int[] rows, int count) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            rows[kept] = rows[i];
            kept += test.test(rows[i]) ? 1 : 0;
        }
        return kept;
    }

    private int retainBetween(Vector vector, int[] rows, int count) {
        long[] longs = vector.longs;
        boolean[] nulls = vector.nulls;
        long low = lows[0];
        long span = highs[0] - low + Long.MIN_VALUE;
        int ifNull = values.hasNull() ? 1 : 0;
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            rows[kept] = row;
            // One unsigned comparison tests both ends.
            int inside = longs[row] - low + Long.MIN_VALUE <= span ? 1 : 0;
            kept += (nulls != null && nulls[row]) ? ifNull : inside;
        }
        return kept;
    }

    private boolean passes(Vector vector, int row) {
        if (vector.layout == Layout.LONG) {
            int found = Arrays.binarySearch(lows, vector.longs[row]);
            return found >= 0 || (found < -1 && vector.longs[row] <= highs[-found - 2]);
        }
        Object value = Objects.requireNonNull(vector.get(row));
        if (texts != null) {
            return texts.contains(value);
        }
        Point point = Point.of(value);
        return point == null || values.ranges().contains(point);
    }
}
