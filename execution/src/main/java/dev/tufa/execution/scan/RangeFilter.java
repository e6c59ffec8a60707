package dev.tufa.execution.scan;

import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import dev.tufa.execution.segment.Column;
import dev.tufa.execution.segment.LongColumn;
import dev.tufa.execution.segment.PackedLongs;
import dev.tufa.spi.table.KeyFilter;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Tests whole numbers against ranges: comparisons, BETWEEN, {@code <>} and IN lists. */
final class RangeFilter {
    /** Values from 0 up to this are looked up in a table. */
    private static final int MAX_TABLE_VALUE = 1 << 12;

    /** Ranges no wider than this are taken value by value. */
    private static final int NARROW_RANGE = 64;

    /** The ranges' bounds, ascending and both included. */
    private final long[] lows;

    private final long[] highs;
    private byte @Nullable [] verdicts;
    private @Nullable KeyFilter members;

    RangeFilter(RangeSet<Long> set) {
        Set<Range<Long>> ranges = set.asRanges();
        long[] firsts = new long[ranges.size()];
        long[] lasts = new long[ranges.size()];
        int count = 0;
        for (Range<Long> range : ranges) {
            long low = range.hasLowerBound() ? range.lowerEndpoint() : Long.MIN_VALUE;
            long high = range.hasUpperBound() ? range.upperEndpoint() : Long.MAX_VALUE;
            firsts[count] = range.hasLowerBound() && range.lowerBoundType() == BoundType.OPEN ? low + 1 : low;
            lasts[count] = range.hasUpperBound() && range.upperBoundType() == BoundType.OPEN ? high - 1 : high;
            // An open range may hold no whole number.
            if (range.contains(firsts[count]) && range.contains(lasts[count])) {
                count++;
            }
        }
        lows = Arrays.copyOf(firsts, count);
        highs = Arrays.copyOf(lasts, count);
    }

    Kernel bind(Column column) {
        if (lows.length == 0) {
            return Kernel.NONE;
        }
        PackedLongs values = SegmentFilter.longs(column);
        int first = firstReaching(values.min());
        int last = firstReaching(values.max());
        if (last == lows.length || lows[last] > values.max()) {
            last--;
        }
        if (first > last) {
            return Kernel.NONE;
        } else if (first == last) {
            return LongKernels.between(values, lows[first], highs[first], false);
        } else if (first + 1 == last && lows[first] <= values.min() && highs[last] >= values.max()) {
            return LongKernels.between(values, highs[first] + 1, lows[last] - 1, true);
        } else if (values.min() >= 0 && values.max() < MAX_TABLE_VALUE) {
            return LongKernels.lookUp(values, verdicts());
        }
        Kernel search = Kernel.testing(row -> contains(values.get(row)));
        KeyFilter keys = members();
        return keys == null
                ? search
                : new KeyKernels(keys).bind((LongColumn) column).and(keys.exact() ? Kernel.ALL : search);
    }

    /** The index of the first range that does not end below the value. */
    private int firstReaching(long value) {
        int found = Arrays.binarySearch(highs, value);
        return found >= 0 ? found : -found - 1;
    }

    private boolean contains(long value) {
        int range = firstReaching(value);
        return range < lows.length && lows[range] <= value;
    }

    private byte[] verdicts() {
        if (verdicts == null) {
            verdicts = new byte[MAX_TABLE_VALUE];
            for (int i = firstReaching(0); i < lows.length && lows[i] < MAX_TABLE_VALUE; i++) {
                int end = (int) Math.min(highs[i], MAX_TABLE_VALUE - 1) + 1;
                Arrays.fill(verdicts, (int) Math.max(lows[i], 0), end, (byte) 1);
            }
        }
        return verdicts;
    }

    /** The values as a key filter, or null if they are too many. */
    private @Nullable KeyFilter members() {
        if (members == null) {
            LongStream.Builder all = LongStream.builder();
            for (int i = 0; i < lows.length; i++) {
                if (Long.compareUnsigned(highs[i] - lows[i], NARROW_RANGE) > 0) {
                    return null;
                }
                LongStream.rangeClosed(lows[i], highs[i]).forEach(all);
            }
            long[] keys = all.build().toArray();
            members = KeyFilter.of(keys, keys.length);
        }
        return members;
    }
}
