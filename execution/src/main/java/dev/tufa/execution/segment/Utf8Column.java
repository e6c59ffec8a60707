package dev.tufa.execution.segment;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tufa.spi.data.Vector;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Text as UTF-8, row after row in one array. A null row is empty. */
public final class Utf8Column extends Column {
    /** Spare bytes after the last row, so that a search may read a whole word at any position in the text. */
    private static final int PADDING = Long.BYTES;

    private final byte[] data;
    private final int[] starts;

    Utf8Column(Vector source, int rows) {
        super(NullBits.of(source, rows));
        byte[][] encoded = new byte[rows][];
        starts = new int[rows + 1];
        for (int row = 0; row < rows; row++) {
            String text = source.isNull(row) ? "" : (String) Objects.requireNonNull(source.objects[row]);
            encoded[row] = text.getBytes(UTF_8);
            starts[row + 1] = Math.addExact(starts[row], encoded[row].length);
        }
        data = new byte[starts[rows] + PADDING];
        for (int row = 0; row < rows; row++) {
            System.arraycopy(encoded[row], 0, data, starts[row], encoded[row].length);
        }
    }

    /** The text of all rows, followed by a word of padding; not to be changed. */
    public byte[] data() {
        return data;
    }

    /** Where a row's text starts, which is where the text of the row before ends. */
    public int start(int row) {
        return starts[row];
    }

    @Override
    String value(int row) {
        return new String(data, starts[row], starts[row + 1] - starts[row], UTF_8);
    }

    @Override
    void readValues(int[] rows, int from, int count, DecodeTarget target) {
        @Nullable Object[] out = target.plainObjects();
        for (int i = 0; i < count; i++) {
            out[i] = value(rows[from + i]);
        }
    }

    @Override
    long valueBytes() {
        return data.length + (long) starts.length * Integer.BYTES;
    }
}
