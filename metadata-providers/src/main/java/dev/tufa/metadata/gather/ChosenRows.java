package dev.tufa.metadata.gather;

import dev.tufa.spi.data.Vector;
import dev.tufa.spi.statistics.RowSample;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.calcite.util.ImmutableBitSet;

/** Some rows of one version of a table, whose columns are read as they are asked for. */
final class ChosenRows {
    private static final long SEED = 0x7AFA;

    private final long version;
    private final long[] ascending;
    private final int[] places;
    private final Map<Integer, Vector> columns = new ConcurrentHashMap<>();

    private ChosenRows(long version, long[] ascending, int[] places) {
        this.version = version;
        this.ascending = ascending;
        this.places = places;
    }

    /** These rows, in this order. */
    static ChosenRows of(long version, long[] rows) {
        long[] ascending = rows.clone();
        Arrays.sort(ascending);
        int[] places = new int[rows.length];
        for (int place = 0; place < rows.length; place++) {
            places[Arrays.binarySearch(ascending, rows[place])] = place;
        }
        return new ChosenRows(version, ascending, places);
    }

    /**
     * One row from each of {@code wanted} equal stretches of the table, shuffled so that any prefix is a sample too.
     */
    static ChosenRows uniform(long version, long tableRows, int wanted) {
        int size = (int) Math.min(tableRows, wanted);
        SplittableRandom random = new SplittableRandom(SEED);
        long[] ascending = new long[size];
        int[] places = new int[size];
        for (int i = 0; i < size; i++) {
            ascending[i] = random.nextLong(tableRows * i / size, tableRows * (i + 1) / size);
            int swapped = random.nextInt(i + 1);
            places[i] = places[swapped];
            places[swapped] = i;
        }
        return new ChosenRows(version, ascending, places);
    }

    /** Pairs of rows that follow one another, from all over a table that has far more. */
    static ChosenRows neighbours(long version, long tableRows, int pairs) {
        SplittableRandom random = new SplittableRandom(SEED);
        long[] rows = new long[2 * pairs];
        for (int pair = 0; pair < pairs; pair++) {
            rows[2 * pair] = random.nextLong(tableRows * pair / pairs, tableRows * (pair + 1) / pairs - 1);
            rows[2 * pair + 1] = rows[2 * pair] + 1;
        }
        return of(version, rows);
    }

    /** Whether the columns are at hand, or can be read from this version of the table. */
    boolean serves(ImmutableBitSet wanted, long tableVersion) {
        return version == tableVersion || wanted.allMatch(columns::containsKey);
    }

    RowSample read(ImmutableBitSet wanted, Supplier<TableReader> reader) {
        for (int column : wanted) {
            if (!columns.containsKey(column)) {
                columns.put(column, reader.get().fetch(column, ascending, places));
            }
        }
        return new RowSample(ascending.length, Collections.unmodifiableMap(columns));
    }
}
