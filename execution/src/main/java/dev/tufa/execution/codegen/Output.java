package dev.tufa.execution.codegen;

import dev.tufa.execution.runtime.Batches;
import dev.tufa.execution.runtime.Sink;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a kernel's output batches. The kernel writes only the columns that it computes and, for the rest, row numbers;
 * so it stays small however wide the rows are, and columns that pass through untouched are not copied at all.
 */
final class Output {
    static final int COMPUTED = -1;

    /**
     * Where an output column comes from.
     *
     * @param source the batch, or {@link #COMPUTED}
     * @param column the column in that batch, or among the computed ones
     * @param padded whether row 0 of the source stands for nulls
     */
    record Origin(int source, int column, boolean padded, Layout layout) implements Serializable {}

    private final List<Origin> origins;
    private final Sink sink;
    private final int[] @Nullable [] rowNumbers;
    private final List<Vector> computed = new ArrayList<>();
    private final @Nullable Vector[] gathered;
    private final Batch batch;

    Output(List<Origin> origins, List<Layout> computedLayouts, int sources, Sink sink) {
        this.origins = origins;
        this.sink = sink;
        rowNumbers = new int[sources][];
        computedLayouts.forEach(layout -> computed.add(new Vector(layout, Batch.MAX_ROWS)));
        gathered = new Vector[origins.size()];
        batch = new Batch(new Vector[origins.size()], 0);
    }

    int[] rowNumbers(int source) {
        int[] rows = rowNumbers[source];
        if (rows == null) {
            rows = new int[Batch.MAX_ROWS];
            rowNumbers[source] = rows;
        }
        return rows;
    }

    Vector computed(int index) {
        return computed.get(index);
    }

    void emit(Batch[] sources, int size) {
        int[] inputRows = rowNumbers[0];
        boolean sameRows = inputRows == null || Arrays.equals(inputRows, 0, size, Batches.EVERY_ROW, 0, size);
        for (int i = 0; i < origins.size(); i++) {
            Origin origin = origins.get(i);
            if (origin.source == COMPUTED) {
                batch.columns[i] = computed.get(origin.column);
            } else {
                Vector source = sources[origin.source].columns[origin.column];
                batch.columns[i] = origin.source == 0 && sameRows ? source : gather(i, source, size);
            }
        }
        batch.size = size;
        sink.accept(batch);
        computed.forEach(Vector::reset);
    }

    private Vector gather(int column, Vector source, int size) {
        Origin origin = origins.get(column);
        int[] rows = rowNumbers(origin.source);
        Vector target = gathered[column];
        if (target == null) {
            target = new Vector(origin.layout, Batch.MAX_ROWS);
            gathered[column] = target;
        }
        target.reset();
        if (origin.layout == Layout.OBJECT && (origin.source > 0 || source.codes != null)) {
            Batches.gatherCodes(source, rows, size, target);
        } else {
            if (target.codes != null) {
                target.codes = null;
                target.objects = new Object[Batch.MAX_ROWS];
            }
            target.gather(source, rows, 0, 0, size);
        }
        for (int row = 0; origin.padded && row < size; row++) {
            if (rows[row] == 0) {
                target.setNull(row);
            }
        }
        return target;
    }
}
