package dev.tufa.spi.data;

import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column for a run of rows. The arrays are public because kernels and generated code loop over them;
 * those that the layout does not use are empty.
 *
 * <p>A boxed value is null, a {@code Long} (LONG, and WIDE where it fits), a {@code BigInteger} (WIDE otherwise), a
 * {@code Double}, or the object itself.
 */
public final class Vector {
    private static final long[] NO_LONGS = {};
    private static final double[] NO_DOUBLES = {};
    private static final Object[] NO_OBJECTS = {};

    public final Layout layout;
    public long[] longs = NO_LONGS;
    public double[] doubles = NO_DOUBLES;

    /** OBJECT: the values, or a shared dictionary when {@link #codes} is set. */
    public @Nullable Object[] objects = NO_OBJECTS;

    /** OBJECT: when set, row {@code i} holds {@code objects[codes[i]]}, a valid index even in a null row. */
    public int @Nullable [] codes;

    /** WIDE: the values that do not fit a long, null elsewhere; unset when all fit. */
    public @Nullable BigInteger @Nullable [] overflow;

    /** Unset when no row is null. The value in a null row is arbitrary. */
    public boolean @Nullable [] nulls;

    private int capacity;

    public Vector(Layout layout, int capacity) {
        this.layout = layout;
        resize(capacity);
    }

    public int capacity() {
        return capacity;
    }

    /** Changes the capacity of a vector without a dictionary, keeping the rows that fit. */
    public void resize(int rows) {
        capacity = rows;
        switch (layout) {
            case LONG, WIDE -> longs = Arrays.copyOf(longs, rows);
            case DOUBLE -> doubles = Arrays.copyOf(doubles, rows);
            case OBJECT -> objects = Arrays.copyOf(objects, rows);
        }
        nulls = nulls == null ? null : Arrays.copyOf(nulls, rows);
        overflow = overflow == null ? null : Arrays.copyOf(overflow, rows);
    }

    /** Forgets nulls and overflows, which writers only ever set, before the vector is filled again. */
    public void reset() {
        nulls = null;
        overflow = null;
    }

    public boolean isNull(int row) {
        return nulls != null && nulls[row];
    }

    public void setNull(int row) {
        if (nulls == null) {
            nulls = new boolean[capacity];
        }
        nulls[row] = true;
    }

    public void setOverflow(int row, BigInteger unscaled) {
        if (overflow == null) {
            overflow = new BigInteger[capacity];
        }
        overflow[row] = unscaled;
    }

    /** The value of an OBJECT row that is not null. */
    public @Nullable Object object(int row) {
        return objects[codes == null ? row : codes[row]];
    }

    /** The boxed value of a row. */
    public @Nullable Object get(int row) {
        if (isNull(row)) {
            return null;
        }
        return switch (layout) {
            case LONG -> Long.valueOf(longs[row]);
            case DOUBLE -> Double.valueOf(doubles[row]);
            case WIDE -> overflow != null && overflow[row] != null ? overflow[row] : Long.valueOf(longs[row]);
            case OBJECT -> object(row);
        };
    }

    /** Stores a boxed value in a row not written since the last {@link #reset}, in a vector without a dictionary. */
    public void set(int row, @Nullable Object value) {
        if (value == null) {
            setNull(row);
        } else if (layout == Layout.OBJECT) {
            objects[row] = value;
        } else if (layout == Layout.DOUBLE) {
            doubles[row] = (Double) value;
        } else if (value instanceof BigInteger unscaled && unscaled.bitLength() >= Long.SIZE) {
            setOverflow(row, unscaled);
        } else {
            longs[row] = ((Number) value).longValue();
        }
    }

    /** Copies {@code count} rows of {@code source}, starting at {@code from}, to unwritten rows from {@code to} on. */
    public void copy(Vector source, int from, int to, int count) {
        int[] sourceCodes = source.codes;
        if (sourceCodes != null) {
            for (int i = 0; i < count; i++) {
                objects[to + i] = source.objects[sourceCodes[from + i]];
            }
        } else {
            switch (layout) {
                case LONG, WIDE -> System.arraycopy(source.longs, from, longs, to, count);
                case DOUBLE -> System.arraycopy(source.doubles, from, doubles, to, count);
                case OBJECT -> System.arraycopy(source.objects, from, objects, to, count);
            }
        }
        if (source.nulls != null && nulls != null && source.overflow == null) {
            System.arraycopy(source.nulls, from, nulls, to, count);
        } else if (source.nulls != null || source.overflow != null) {
            for (int i = 0; i < count; i++) {
                copyMarks(source, from + i, to + i);
            }
        }
    }

    /** Copies the rows {@code rows[from..from+count)} of {@code source} to unwritten rows from {@code to} on. */
    public void gather(Vector source, int[] rows, int from, int to, int count) {
        switch (layout) {
            case LONG, WIDE -> {
                for (int i = 0; i < count; i++) {
                    longs[to + i] = source.longs[rows[from + i]];
                }
            }
            case DOUBLE -> {
                for (int i = 0; i < count; i++) {
                    doubles[to + i] = source.doubles[rows[from + i]];
                }
            }
            case OBJECT -> {
                for (int i = 0; i < count; i++) {
                    objects[to + i] = source.object(rows[from + i]);
                }
            }
        }
        if (source.overflow != null) {
            for (int i = 0; i < count; i++) {
                copyMarks(source, rows[from + i], to + i);
            }
        } else if (source.nulls != null) {
            gatherNulls(source.nulls, rows, from, to, count);
        }
    }

    /** From the first null on it copies every flag, as a branch on scattered nulls is often mispredicted. */
    private void gatherNulls(boolean[] source, int[] rows, int from, int to, int count) {
        int i = 0;
        for (; nulls == null && i < count; i++) {
            if (source[rows[from + i]]) {
                setNull(to + i);
            }
        }
        for (boolean[] flags = nulls; flags != null && i < count; i++) {
            flags[to + i] |= source[rows[from + i]];
        }
    }

    private void copyMarks(Vector source, int from, int to) {
        BigInteger wide = source.overflow == null ? null : source.overflow[from];
        if (source.isNull(from)) {
            setNull(to);
        } else if (wide != null) {
            setOverflow(to, wide);
        }
    }
}
