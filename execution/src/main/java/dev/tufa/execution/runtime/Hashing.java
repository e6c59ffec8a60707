package dev.tufa.execution.runtime;

import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import dev.tufa.spi.rex.BoxedValues;
import java.util.Arrays;
import java.util.Objects;

/** Hashes keys, so that values which SQL takes as equal hash alike. */
public final class Hashing {
    private static final long NULL_BITS = 0x5851F42D4C957F2DL;
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    private Hashing() {}

    /** Adds the bits of one more column to a hash that starts at any seed. The high bits are the well mixed ones. */
    public static long combine(long hash, long bits) {
        long mixed = (hash ^ bits) * MULTIPLIER;
        return (mixed ^ (mixed >>> 32)) * MULTIPLIER;
    }

    /** Fills {@code hashes[from..to)} for the same rows of the key columns. */
    public static void hash(Vector[] keys, int from, int to, long seed, long[] hashes) {
        Arrays.fill(hashes, from, to, seed);
        for (Vector key : keys) {
            if (key.layout == Layout.LONG && key.nulls == null) {
                long[] values = key.longs;
                for (int row = from; row < to; row++) {
                    hashes[row] = combine(hashes[row], values[row]);
                }
            } else {
                for (int row = from; row < to; row++) {
                    hashes[row] = combine(hashes[row], bits(key, row));
                }
            }
        }
    }

    private static long bits(Vector key, int row) {
        if (key.isNull(row)) {
            return NULL_BITS;
        }
        return switch (key.layout) {
            case LONG -> key.longs[row];
            case DOUBLE -> BoxedValues.orderedBits(key.doubles[row]);
            case WIDE ->
                key.overflow == null || key.overflow[row] == null
                        ? key.longs[row]
                        : Objects.hashCode(key.overflow[row]);
            case OBJECT -> Objects.hashCode(key.object(row));
        };
    }
}
