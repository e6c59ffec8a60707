package dev.tufa.execution.segment;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tufa.execution.memory.MemoryAccountant;
import dev.tufa.spi.data.Vector;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Text as UTF-8, row after row in one array. A null row is empty. */
public final class Utf8Column extends Column {
    /** Making {@link #trigrams} costs about as much as this many searches, so it waits for that many. */
    private static final int SEARCHES_BEFORE_TRIGRAMS = 2;

    private final byte[] data;
    private final int[] starts;

    /** Latin-1 where all the text is ASCII, as that decodes by copying. */
    private final Charset decoding;

    private final MemoryAccountant memory;
    private int searches;
    private long @Nullable [] trigrams;

    Utf8Column(Vector source, int rows, MemoryAccountant memory) {
        super(NullBits.of(source, rows));
        this.memory = memory;
        byte[][] encoded = new byte[rows][];
        starts = new int[rows + 1];
        boolean ascii = true;
        for (int row = 0; row < rows; row++) {
            String text = source.isNull(row) ? "" : (String) Objects.requireNonNull(source.objects[row]);
            encoded[row] = text.getBytes(UTF_8);
            ascii &= encoded[row].length == text.length();
            starts[row + 1] = Math.addExact(starts[row], encoded[row].length);
        }
        decoding = ascii ? ISO_8859_1 : UTF_8;
        data = new byte[starts[rows]];
        for (int row = 0; row < rows; row++) {
            System.arraycopy(encoded[row], 0, data, starts[row], encoded[row].length);
        }
    }

    /** The text of all rows; not to be changed. */
    public byte[] data() {
        return data;
    }

    /** Where a row's text starts, which is where the text of the row before ends. */
    public int start(int row) {
        return starts[row];
    }

    /**
     * Counts a search for a substring, and returns each row's {@link Trigrams} if the column is searched often, its texts
     * are short enough, and memory is plentiful.
     */
    public synchronized long @Nullable [] trigramsForSearch() {
        int rows = starts.length - 1;
        if (trigrams == null
                && data.length <= (long) rows * Trigrams.USEFUL_LENGTH
                && ++searches > SEARCHES_BEFORE_TRIGRAMS
                && memory.tryReserveSpareWhileReachable(this, (long) rows * Long.BYTES)) {
            trigrams = new long[rows];
            Arrays.setAll(trigrams, row -> Trigrams.of(data, starts[row], starts[row + 1]));
        }
        return trigrams;
    }

    @Override
    String value(int row) {
        return new String(data, starts[row], starts[row + 1] - starts[row], decoding);
    }

    @Override
    void readValues(int[] rows, int from, int count, DecodeTarget target, int at) {
        @Nullable Object[] out = target.plainObjects();
        for (int i = 0; i < count; i++) {
            out[at + i] = value(rows[from + i]);
        }
    }

    @Override
    long valueBytes() {
        return data.length + (long) starts.length * Integer.BYTES;
    }
}
