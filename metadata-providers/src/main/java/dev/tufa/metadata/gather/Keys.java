package dev.tufa.metadata.gather;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import dev.tufa.spi.statistics.FrequentValues;
import dev.tufa.spi.statistics.ProbeKeys;
import java.util.Arrays;
import java.util.Comparator;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Stands for each value by a long: a whole number by itself, any other value by a hash that no run changes. */
public final class Keys {
    private static final long[] NONE = {};

    private long[] keys = NONE;
    private @Nullable Object @Nullable [] dictionary;
    private long[] dictionaryKeys = NONE;

    public static long of(Object value) {
        if (value instanceof Long number) {
            return number;
        }
        if (value instanceof Double number) {
            return Double.doubleToLongBits(number + 0.0);
        }
        if (value instanceof UUID id) {
            return id.getMostSignificantBits() ^ mix(id.getLeastSignificantBits());
        }
        return value instanceof String text ? Hashing.komihash5_0().hashCharsToLong(text) : mix(value.hashCode());
    }

    /** Frequent values, and the other keys among those of some drawn rows. */
    public static ProbeKeys toProbe(FrequentValues frequent, long[] drawn, double rowChance) {
        KeyIndex index = new KeyIndex(frequent.size() + drawn.length);
        IntStream.range(0, frequent.size())
                .boxed()
                .sorted(Comparator.comparingDouble(i -> -frequent.share(i)))
                .forEachOrdered(i -> index.add(of(frequent.values().get(i))));
        int frequentKeys = index.size();
        Arrays.stream(drawn).forEachOrdered(index::add);
        return new ProbeKeys(
                IntStream.range(0, index.size()).mapToLong(index::key).toArray(), frequentKeys, rowChance);
    }

    /** Spreads a key over all 64 bits. */
    static long mix(long key) {
        return Hashing.komihash5_0().hashLongToLong(key);
    }

    /** The keys of a vector's first rows, arbitrary in null rows, in an array that the next call may overwrite. */
    public long[] of(Vector vector, int size) {
        if (vector.layout == Layout.LONG || (vector.layout == Layout.WIDE && vector.overflow == null)) {
            return vector.longs;
        }
        if (keys.length < size) {
            keys = new long[size];
        }
        int[] codes = vector.codes;
        if (codes != null && dictionary != vector.objects) {
            dictionary = vector.objects;
            dictionaryKeys =
                    Arrays.stream(vector.objects).mapToLong(Keys::ofNullable).toArray();
        }
        for (int row = 0; row < size; row++) {
            if (vector.layout == Layout.DOUBLE) {
                keys[row] = Double.doubleToLongBits(vector.doubles[row] + 0.0);
            } else {
                keys[row] = codes == null ? ofNullable(vector.get(row)) : dictionaryKeys[codes[row]];
            }
        }
        return keys;
    }

    private static long ofNullable(@Nullable Object value) {
        return value == null ? 0 : of(value);
    }
}
