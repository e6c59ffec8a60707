package dev.tufa.adapters.spark.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tufa.functions.Values;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Varints;
import dev.tufa.spi.data.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;

/**
 * Encodes batches column by column. Numbers are {@link Packing packed}. All other values go as text, and a block holds
 * each of a column's texts once.
 */
public final class BlockWriter {
    static final int HAS_NULLS = 1;
    static final int AS_TEXT = 2;

    private final List<RelDataType> types;
    private final List<Map<String, Integer>> dictionaries = new ArrayList<>();
    private long[] numbers = {};
    private ByteBuffer out = ByteBuffer.allocate(0);

    public BlockWriter(List<RelDataType> types) {
        this.types = types;
        types.forEach(type -> dictionaries.add(new HashMap<>()));
    }

    /** The bytes of the block so far. */
    public int size() {
        return out.position();
    }

    /** Ends the block, and starts the next. */
    public byte[] take() {
        byte[] block = Arrays.copyOf(out.array(), out.position());
        out.clear();
        dictionaries.forEach(Map::clear);
        return block;
    }

    public void add(Batch batch) {
        if (numbers.length < batch.size) {
            numbers = new long[batch.size];
        }
        Varints.write(batch.size, room(Long.BYTES));
        for (int column = 0; column < types.size(); column++) {
            add(batch.columns[column], column, batch.size);
        }
    }

    private void add(Vector vector, int column, int size) {
        boolean asText = vector.layout == Layout.OBJECT || vector.overflow != null;
        room(1).put((byte) ((vector.nulls == null ? 0 : HAS_NULLS) | (asText ? AS_TEXT : 0)));
        if (vector.nulls != null) {
            for (int row = 0; row < size; row++) {
                numbers[row] = vector.nulls[row] ? 1 : 0;
            }
            writeNumbers(size);
        }
        if (asText) {
            addTexts(vector, column, size);
        } else if (vector.layout != Layout.DOUBLE && vector.nulls == null) {
            System.arraycopy(vector.longs, 0, numbers, 0, size);
            writeNumbers(size);
        } else {
            int count = 0;
            for (int row = 0; row < size; row++) {
                numbers[count] = vector.layout == Layout.DOUBLE
                        ? Double.doubleToRawLongBits(vector.doubles[row])
                        : vector.longs[row];
                count += vector.isNull(row) ? 0 : 1;
            }
            writeNumbers(count);
        }
    }

    /** The rows' codes, then the texts that are new to the block. */
    private void addTexts(Vector vector, int column, int size) {
        Map<String, Integer> dictionary = dictionaries.get(column);
        List<byte[]> fresh = new ArrayList<>();
        int count = 0;
        for (int row = 0; row < size; row++) {
            Object value = vector.get(row);
            if (value != null) {
                String text = value instanceof String own
                        ? own
                        : requireNonNull(Values.toText(value, types.get(column), ZoneOffset.UTC));
                Integer code = dictionary.get(text);
                if (code == null) {
                    code = dictionary.size();
                    dictionary.put(text, code);
                    fresh.add(text.getBytes(UTF_8));
                }
                numbers[count++] = code;
            }
        }
        writeNumbers(count);
        Varints.write(fresh.size(), room(Long.BYTES));
        for (int i = 0; i < fresh.size(); i++) {
            numbers[i] = fresh.get(i).length;
        }
        writeNumbers(fresh.size());
        fresh.forEach(utf8 -> room(utf8.length).put(utf8));
    }

    private void writeNumbers(int count) {
        Packing.write(numbers, count, room(Packing.mostBytes(count)));
    }

    private ByteBuffer room(int bytes) {
        if (out.remaining() < bytes) {
            out = ByteBuffer.allocate(Math.addExact(out.position(), Math.max(out.position(), bytes)))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .put(out.flip());
        }
        return out;
    }
}
