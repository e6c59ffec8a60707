package dev.tufa.execution.segment;

import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import java.util.List;
import org.apache.calcite.avatica.util.ByteString;
import org.jspecify.annotations.Nullable;

/** Boxed values, for the types that have no compact encoding and for decimals beyond a long. */
public final class ObjectColumn extends Column {
    private static final int REFERENCE_BYTES = 4;
    private static final int SMALL_OBJECT_BYTES = 48;

    private final @Nullable Object[] values;
    private final long bytes;

    ObjectColumn(Vector source, int rows) {
        super(NullBits.of(source, rows));
        values = new Object[rows];
        long total = 0;
        for (int row = 0; row < rows; row++) {
            values[row] = source.get(row);
            total += estimateBytes(values[row]);
        }
        bytes = total;
    }

    /** About how much heap a boxed value takes, with the reference to it. */
    public static long estimateBytes(@Nullable Object value) {
        long content = 0;
        if (value instanceof String text) {
            content = text.length();
        } else if (value instanceof ByteString binary) {
            content = binary.length();
        } else if (value instanceof List<?> elements) {
            for (Object element : elements) {
                content += estimateBytes(element);
            }
        }
        return REFERENCE_BYTES + (value == null ? 0 : SMALL_OBJECT_BYTES + content);
    }

    @Override
    @Nullable
    Object value(int row) {
        return values[row];
    }

    @Override
    void readValues(int[] rows, int from, int count, DecodeTarget target, int at) {
        Vector vector = target.vector();
        if (vector.layout == Layout.WIDE) {
            for (int i = 0; i < count; i++) {
                vector.set(at + i, values[rows[from + i]]);
            }
            return;
        }
        @Nullable Object[] out = target.plainObjects();
        for (int i = 0; i < count; i++) {
            out[at + i] = values[rows[from + i]];
        }
    }

    @Override
    long valueBytes() {
        return bytes;
    }
}
