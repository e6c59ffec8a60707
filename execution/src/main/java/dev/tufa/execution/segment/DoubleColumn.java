package dev.tufa.execution.segment;

import dev.tufa.spi.data.Vector;
import java.util.Arrays;

/** Floating-point values. In its bounds NaN is greater than any other value, as in SQL. */
public final class DoubleColumn extends Column {
    private final double[] values;
    private final double min;
    private final double max;

    DoubleColumn(Vector source, int rows) {
        super(NullBits.of(source, rows));
        values = Arrays.copyOf(source.doubles, rows);
        double least = Double.NaN;
        double greatest = Double.NEGATIVE_INFINITY;
        for (int row = 0; row < rows; row++) {
            if (!nulls().isNull(row)) {
                least = Double.compare(values[row], least) < 0 ? values[row] : least;
                greatest = Math.max(greatest, values[row]);
            }
        }
        min = least;
        max = greatest;
    }

    public double min() {
        return min;
    }

    public double max() {
        return max;
    }

    public double at(int row) {
        return values[row];
    }

    @Override
    Object value(int row) {
        return values[row];
    }

    @Override
    void readValues(int[] rows, int from, int count, DecodeTarget target, int at) {
        double[] out = target.vector().doubles;
        if (rows == Segment.ALL_ROWS) {
            System.arraycopy(values, from, out, at, count);
            return;
        }
        for (int i = 0; i < count; i++) {
            out[at + i] = values[rows[from + i]];
        }
    }

    @Override
    long valueBytes() {
        return (long) values.length * Double.BYTES;
    }
}
