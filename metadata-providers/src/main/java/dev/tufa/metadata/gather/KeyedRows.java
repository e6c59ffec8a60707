package dev.tufa.metadata.gather;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The exact counts of some keys in one column, and a row for each. */
record KeyedRows(long[] counts, ChosenRows rows) {
    /** For each key its count, and among its rows the one whose number hashes least. */
    private static final class Tally {
        final Keys reader = new Keys();
        final long[] counts;
        final long[] hashes;
        final long[] rows;

        Tally(int keys) {
            counts = new long[keys];
            hashes = new long[keys];
            rows = new long[keys];
        }

        void add(int key, long count, long row, long hash) {
            if (count > 0 && (counts[key] == 0 || hash < hashes[key])) {
                hashes[key] = hash;
                rows[key] = row;
            }
            counts[key] += count;
        }
    }

    static KeyedRows find(TableReader table, long version, int column, long[] wanted) {
        KeyIndex index = new KeyIndex(wanted.length);
        Arrays.stream(wanted).forEachOrdered(index::add);
        List<Tally> stripes = table.scan(column, () -> new Tally(index.size()), (tally, vector, size, firstRow) -> {
            long[] keys = tally.reader.of(vector, size);
            for (int row = 0; row < size; row++) {
                int key = index.find(keys[row]);
                if (key >= 0 && !vector.isNull(row)) {
                    tally.add(key, 1, firstRow + row, Keys.mix(firstRow + row));
                }
            }
        });
        Tally total = new Tally(wanted.length);
        for (Tally stripe : stripes) {
            for (int key = 0; key < wanted.length; key++) {
                total.add(key, stripe.counts[key], stripe.rows[key], stripe.hashes[key]);
            }
        }
        long[] rows = IntStream.range(0, wanted.length)
                .filter(i -> total.counts[i] > 0)
                .mapToLong(i -> total.rows[i])
                .toArray();
        return new KeyedRows(total.counts, ChosenRows.of(version, rows));
    }
}
