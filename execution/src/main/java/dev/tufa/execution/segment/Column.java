package dev.tufa.execution.segment;

import dev.tufa.spi.data.Vector;
import org.jspecify.annotations.Nullable;

/** One column of a segment, in the encoding that suits its values. */
public abstract sealed class Column permits LongColumn, DoubleColumn, DictionaryColumn, Utf8Column, ObjectColumn {
    /** The column's own objects and array headers. */
    private static final int OVERHEAD_BYTES = 96;

    private final NullBits nulls;

    Column(NullBits nulls) {
        this.nulls = nulls;
    }

    /** Encodes the first rows of a vector that has no dictionary and holds no text. */
    public static Column of(Vector values, int rows) {
        return switch (values.layout) {
            case LONG -> new LongColumn(values, rows);
            case WIDE -> values.overflow == null ? new LongColumn(values, rows) : new ObjectColumn(values, rows);
            case DOUBLE -> new DoubleColumn(values, rows);
            case OBJECT -> new ObjectColumn(values, rows);
        };
    }

    /** Encodes the first rows of a vector of text, through the table column's dictionary if that takes them. */
    public static Column ofText(Vector values, int rows, Dictionary dictionary) {
        long[] codes = dictionary.encode(values, rows);
        return codes == null
                ? new Utf8Column(values, rows, dictionary.memory())
                : new DictionaryColumn(values, rows, codes, dictionary);
    }

    public final NullBits nulls() {
        return nulls;
    }

    /** The boxed value of a row. */
    public final @Nullable Object get(int row) {
        return nulls.isNull(row) ? null : value(row);
    }

    /** Decodes the selected rows into the start of the target's vector. */
    public final void read(Selection rows, DecodeTarget target) {
        Vector vector = target.vector();
        vector.reset();
        boolean[] flags = nulls.any() ? target.nullFlags(rows.count) : null;
        boolean anyNull = false;
        for (int run = 0, at = 0; at < rows.count; run++) {
            int[] numbers = rows.runs > 0 ? Segment.ALL_ROWS : rows.rows;
            int from = rows.runs > 0 ? rows.row(at) : rows.from;
            int count = (rows.runs > 0 ? rows.runEnds[run] : rows.count) - at;
            readValues(numbers, from, count, target, at);
            anyNull |= flags != null && nulls.mark(numbers, from, count, flags, at);
            at += count;
        }
        vector.nulls = anyNull ? flags : null;
    }

    public final long bytes() {
        return OVERHEAD_BYTES + nulls.bytes() + valueBytes();
    }

    abstract @Nullable Object value(int row);

    /** Decodes the rows {@code rows[from..from+count)} into the target, from {@code at} on. */
    abstract void readValues(int[] rows, int from, int count, DecodeTarget target, int at);

    abstract long valueBytes();
}
