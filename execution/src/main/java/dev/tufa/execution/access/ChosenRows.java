package dev.tufa.execution.access;

import dev.tufa.execution.runtime.Batches;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Vector;
import java.util.Arrays;

/** Some rows of some columns, in vectors that are reused. A dictionary is kept, and leading rows are not copied. */
final class ChosenRows {
    private Vector[] copies = {};
    private Vector[] coded = {};

    Vector[] of(Vector[] columns, int[] rows, int count) {
        return Arrays.equals(rows, 0, count, Batches.EVERY_ROW, 0, count) ? columns : copy(columns, rows, count);
    }

    /** Vectors that the caller may mark with nulls. */
    Vector[] copy(Vector[] columns, int[] rows, int count) {
        if (copies.length != columns.length) {
            copies = new Vector[columns.length];
            coded = new Vector[columns.length];
        }
        Vector[] chosen = new Vector[columns.length];
        for (int column = 0; column < columns.length; column++) {
            Vector source = columns[column];
            Vector[] targets = source.codes == null ? copies : coded;
            if (targets[column] == null) {
                targets[column] = new Vector(source.layout, Batch.MAX_ROWS);
            }
            chosen[column] = targets[column];
            chosen[column].reset();
            if (source.codes == null) {
                chosen[column].gather(source, rows, 0, 0, count);
            } else {
                Batches.gatherCodes(source, rows, count, chosen[column]);
            }
        }
        return chosen;
    }
}
