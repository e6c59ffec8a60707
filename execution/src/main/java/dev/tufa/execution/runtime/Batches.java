package dev.tufa.execution.runtime;

import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Copying and measuring batches. */
public final class Batches {
    /** The rows 0, 1, 2... of a full batch. Read only. */
    @SuppressWarnings("MutablePublicArray")
    public static final int[] EVERY_ROW = IntStream.range(0, Batch.MAX_ROWS).toArray();

    /** Batches in flight are not accounted for, so one of long values holds fewer rows, of about this size in all. */
    public static final int MAX_BYTES = 1 << 20;

    public static final int MAX_WEIGHT = 16;

    private static final int SAMPLED_ROWS = 8;
    private static final int VECTOR_BYTES = 64;
    private static final int OBJECT_BYTES = 48;

    private Batches() {}

    /** A copy that owns its arrays and has no dictionary. */
    public static Batch copy(Batch batch) {
        return slice(batch, 0, batch.size);
    }

    public static Batch slice(Batch batch, int from, int count) {
        Vector[] columns = new Vector[batch.columns.length];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = new Vector(batch.columns[i].layout, count);
            columns[i].copy(batch.columns[i], from, 0, count);
        }
        return new Batch(columns, count);
    }

    /** Refills {@code target} with the rows {@code rows[from..from+count)} of {@code source}. */
    public static void gather(Batch source, int[] rows, int from, int count, Batch target) {
        target.reset();
        for (int i = 0; i < source.columns.length; i++) {
            target.columns[i].gather(source.columns[i], rows, from, 0, count);
        }
        target.size = count;
    }

    /** An empty batch with the same layouts. */
    public static Batch like(Batch batch, int capacity) {
        return Batch.allocate(
                Arrays.stream(batch.columns).map(column -> column.layout).toList(), capacity);
    }

    /** Columns in which every row is null. */
    public static Vector[] nulls(List<RelDataType> types, int size) {
        boolean[] allNull = new boolean[size];
        Arrays.fill(allNull, true);
        Vector[] columns = new Vector[types.size()];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = new Vector(Layout.of(types.get(i)), size);
            columns[i].nulls = allNull;
        }
        return columns;
    }

    public static Vector[] select(Batch batch, List<Integer> columns) {
        Vector[] selected = new Vector[columns.size()];
        for (int i = 0; i < selected.length; i++) {
            selected[i] = batch.columns[columns.get(i)];
        }
        return selected;
    }

    public static Batch concat(Vector[] left, Vector[] right, int size) {
        Vector[] columns = Arrays.copyOf(left, left.length + right.length);
        System.arraycopy(right, 0, columns, left.length, right.length);
        return new Batch(columns, size);
    }

    /** The heap that a copy of the batch would keep in use. A dictionary's values are someone else's. */
    public static long bytes(Batch batch) {
        long bytes = VECTOR_BYTES;
        for (Vector column : batch.columns) {
            bytes += VECTOR_BYTES + (long) batch.size * (column.nulls == null ? Long.BYTES : Long.BYTES + 1);
            if (column.layout == Layout.OBJECT && column.codes == null) {
                for (int row = 0; row < batch.size; row++) {
                    bytes += column.isNull(row) ? 0 : objectBytes(column.objects[row]);
                }
            }
        }
        return bytes;
    }

    /** The size of a batch's values, judged by a few rows. */
    public static long roughBytes(Batch batch) {
        int samples = Math.min(batch.size, SAMPLED_ROWS);
        long sampled = 0;
        for (Vector column : batch.columns) {
            for (int i = 0; i < samples; i++) {
                int row = i * batch.size / samples;
                sampled += column.layout == Layout.OBJECT && !column.isNull(row)
                        ? objectBytes(column.object(row))
                        : Long.BYTES;
            }
        }
        return samples == 0 ? 0 : sampled * batch.size / samples;
    }

    /** For bounding a queue: 1 for a narrow batch, and up to {@link #MAX_WEIGHT}. */
    public static int weight(Batch batch) {
        return (int) Math.min(MAX_WEIGHT, 1 + roughBytes(batch) * MAX_WEIGHT / (2 * MAX_BYTES));
    }

    public static int rowsThatFit(long bytesPerRow) {
        return (int) Math.max(1, Math.min(Batch.MAX_ROWS, MAX_BYTES / Math.max(1, bytesPerRow)));
    }

    public static long objectBytes(@Nullable Object value) {
        if (value instanceof String text) {
            return OBJECT_BYTES + (long) text.length();
        }
        if (value instanceof ByteString bytes) {
            return OBJECT_BYTES + (long) bytes.length();
        }
        long bytes = OBJECT_BYTES;
        if (value instanceof List<?> elements) {
            for (Object element : elements) {
                bytes += objectBytes(element);
            }
        }
        return bytes;
    }

    /** Keeps a dictionary, and makes any other column of objects into one, which costs less to copy and to group by. */
    public static void gatherCodes(Vector source, int[] rows, int size, Vector target) {
        int[] codes = target.codes == null ? new int[Batch.MAX_ROWS] : target.codes;
        int[] sourceCodes = source.codes;
        target.codes = codes;
        target.objects = source.objects;
        if (sourceCodes == null) {
            System.arraycopy(rows, 0, codes, 0, size);
        } else {
            for (int row = 0; row < size; row++) {
                codes[row] = sourceCodes[rows[row]];
            }
        }
        for (int row = 0; source.nulls != null && row < size; row++) {
            if (source.isNull(rows[row])) {
                target.setNull(row);
            }
        }
    }
}
