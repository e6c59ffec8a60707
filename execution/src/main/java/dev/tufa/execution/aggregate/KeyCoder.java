package dev.tufa.execution.aggregate;

import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Numbers the values of one key column within a small range, 0 standing for null. The range widens to fit. */
abstract class KeyCoder {
    static final long UNBOUNDED = Long.MAX_VALUE;

    /** The number of codes, or {@link #UNBOUNDED} once the values are too many. */
    long range = 1;

    static KeyCoder of(Layout layout) {
        return layout == Layout.OBJECT ? new Interned() : new Offsets(layout == Layout.DOUBLE);
    }

    /** Adds {@code stride} times each row's code to its cell; or widens the range and returns false. */
    abstract boolean encode(Vector key, int size, long stride, long[] cells);

    /** Multiplies the range, so that it seldom has to widen. */
    void stretch(long factor) {
        range *= factor;
    }

    /** The code of one row, or -1 if it has none. Changes nothing. */
    abstract long peek(Vector key, int row);

    /** Integers, by their distance from a base. */
    private static final class Offsets extends KeyCoder {
        private static final long MAX_MAGNITUDE = 1L << 61;
        private long base;

        Offsets(boolean unsuited) {
            range = unsuited ? UNBOUNDED : 1;
        }

        @Override
        boolean encode(Vector key, int size, long stride, long[] cells) {
            if (key.overflow != null) {
                range = UNBOUNDED;
                return false;
            }
            long[] values = key.longs;
            boolean[] nulls = key.nulls;
            long first = base;
            long lastOffset = range - 2;
            long outside = 0;
            for (int row = 0; row < size; row++) {
                if (nulls == null || !nulls[row]) {
                    long offset = values[row] - first;
                    outside |= offset | (lastOffset - offset);
                    cells[row] += (offset + 1) * stride;
                }
            }
            if (outside < 0) {
                widen(key, size);
            }
            return outside >= 0;
        }

        @Override
        void stretch(long factor) {
            // A range of 1 says that no value has been seen, and so where the base belongs is not known.
            if (range > 1) {
                base -= range * (factor / 2);
                super.stretch(factor);
            }
        }

        /** Leaves room on each side that grew, so that the index is rebuilt only a few times. */
        private void widen(Vector key, int size) {
            boolean fresh = range == 1;
            long oldMax = base + range - 2;
            long min = fresh ? Long.MAX_VALUE : base;
            long max = fresh ? Long.MIN_VALUE : oldMax;
            for (int row = 0; row < size; row++) {
                if (!key.isNull(row)) {
                    min = Math.min(min, key.longs[row]);
                    max = Math.max(max, key.longs[row]);
                }
            }
            if (min < -MAX_MAGNITUDE || max > MAX_MAGNITUDE) {
                range = UNBOUNDED;
                return;
            }
            long room = (max - min) / (fresh ? 32 : 4);
            base = fresh || min < base ? min - room : min;
            range = (fresh || max > oldMax ? max + room : max) - base + 2;
        }

        @Override
        long peek(Vector key, int row) {
            if (key.isNull(row)) {
                return 0;
            }
            long offset = key.longs[row] - base;
            boolean fits = key.overflow == null || key.overflow[row] == null;
            return fits && offset >= 0 && offset < range - 1 ? offset + 1 : -1;
        }
    }

    /** Objects, in order of appearance. A dictionary's entries are each looked up once. */
    private static final class Interned extends KeyCoder {
        private static final int MAX_VALUES = 1 << 14;
        private final Map<@Nullable Object, Integer> codeOfValue = new HashMap<>();
        private @Nullable Object @Nullable [] dictionary;
        private int[] codeOfEntry = {};

        @Override
        boolean encode(Vector key, int size, long stride, long[] cells) {
            int[] entries = key.codes;
            boolean[] nulls = key.nulls;
            if (entries != null && key.objects != dictionary) {
                dictionary = key.objects;
                codeOfEntry = new int[key.objects.length];
            }
            int[] known = codeOfEntry;
            for (int row = 0; row < size; row++) {
                if (nulls == null || !nulls[row]) {
                    int code = entries == null ? intern(key.objects[row]) : known[entries[row]];
                    if (code == 0 && entries != null) {
                        code = intern(key.objects[entries[row]]);
                        known[entries[row]] = code;
                    }
                    cells[row] += code * stride;
                }
            }
            if (codeOfValue.size() < Math.min(range, MAX_VALUES + 1)) {
                return true;
            }
            range = codeOfValue.size() > MAX_VALUES ? UNBOUNDED : codeOfValue.size() * 3L / 2 + 1;
            return false;
        }

        private int intern(@Nullable Object value) {
            Integer code = codeOfValue.get(value);
            if (code == null) {
                code = codeOfValue.size() + 1;
                codeOfValue.put(value, code);
            }
            return code;
        }

        @Override
        long peek(Vector key, int row) {
            return key.isNull(row) ? 0 : codeOfValue.getOrDefault(key.object(row), -1);
        }
    }
}
