package dev.tufa.execution.segment;

import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A vector that is refilled from segment after segment, with the arrays that only some encodings need. */
public final class DecodeTarget {
    private final Vector vector;
    private final @Nullable Object[] ownObjects;
    private int @Nullable [] codes;
    private boolean @Nullable [] nullFlags;

    public DecodeTarget(Layout layout, int capacity) {
        vector = new Vector(layout, capacity);
        ownObjects = vector.objects;
    }

    public Vector vector() {
        return vector;
    }

    /** Makes the vector one of plain objects, and returns the array to fill. */
    @Nullable
    Object[] plainObjects() {
        vector.codes = null;
        vector.objects = ownObjects;
        return ownObjects;
    }

    /** Makes the vector one of codes into a dictionary, and returns the array to fill. */
    int[] codesInto(String[] dictionary) {
        if (codes == null) {
            codes = new int[vector.capacity()];
        }
        vector.objects = dictionary;
        vector.codes = codes;
        return codes;
    }

    /** An array of flags, the first of which are cleared. */
    boolean[] nullFlags(int rows) {
        if (nullFlags == null) {
            nullFlags = new boolean[vector.capacity()];
        }
        Arrays.fill(nullFlags, 0, rows, false);
        return nullFlags;
    }
}
