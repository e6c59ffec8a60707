package dev.tufa.execution.runtime;

import dev.tufa.functions.Values;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Turns batches of one row type into bytes and back, for temporary files. */
final class BatchCodec {
    private final List<RelDataType> types;
    private ByteBuffer buffer = ByteBuffer.allocate(0);

    BatchCodec(List<RelDataType> types) {
        this.types = types;
    }

    /** The bytes are valid until the next call. */
    ByteBuffer encode(Batch batch) {
        buffer.clear();
        for (int column = 0; column < types.size(); column++) {
            encode(batch.columns[column], types.get(column), batch.size);
        }
        return buffer.flip();
    }

    private void encode(Vector vector, RelDataType type, int size) {
        boolean asText = vector.layout == Layout.OBJECT || vector.overflow != null;
        room(2 + size * (Long.BYTES + 1)).put((byte) (asText ? 1 : 0)).put((byte) (vector.nulls == null ? 0 : 1));
        for (int row = 0; vector.nulls != null && row < size; row++) {
            buffer.put((byte) (vector.isNull(row) ? 1 : 0));
        }
        if (asText) {
            for (int row = 0; row < size; row++) {
                Object value = vector.get(row);
                if (value != null) {
                    String text = value instanceof String own ? own : Values.toText(value, type, ZoneOffset.UTC);
                    byte[] utf8 = Objects.requireNonNull(text).getBytes(StandardCharsets.UTF_8);
                    room(Integer.BYTES + utf8.length).putInt(utf8.length).put(utf8);
                }
            }
            return;
        }
        if (vector.layout == Layout.DOUBLE) {
            buffer.asDoubleBuffer().put(vector.doubles, 0, size);
        } else {
            buffer.asLongBuffer().put(vector.longs, 0, size);
        }
        buffer.position(buffer.position() + size * Long.BYTES);
    }

    private ByteBuffer room(int bytes) {
        if (buffer.remaining() < bytes) {
            buffer = ByteBuffer.allocate(Math.addExact(buffer.capacity() * 2, bytes))
                    .order(ByteOrder.nativeOrder())
                    .put(buffer.flip());
        }
        return buffer;
    }

    static Batch decode(ByteBuffer bytes, List<RelDataType> types, int size) {
        bytes.order(ByteOrder.nativeOrder());
        Vector[] columns = new Vector[types.size()];
        Arrays.setAll(columns, column -> decode(bytes, types.get(column), size));
        return new Batch(columns, size);
    }

    private static Vector decode(ByteBuffer bytes, RelDataType type, int size) {
        Vector vector = new Vector(Layout.of(type), size);
        boolean asText = bytes.get() != 0;
        boolean hasNulls = bytes.get() != 0;
        for (int row = 0; hasNulls && row < size; row++) {
            if (bytes.get() != 0) {
                vector.setNull(row);
            }
        }
        if (asText) {
            boolean isText = SqlTypeUtil.isCharacter(type);
            for (int row = 0; row < size; row++) {
                if (!vector.isNull(row)) {
                    int length = bytes.getInt();
                    String text = new String(
                            bytes.array(), bytes.arrayOffset() + bytes.position(), length, StandardCharsets.UTF_8);
                    bytes.position(bytes.position() + length);
                    vector.set(row, isText ? text : Values.fromText(text, type, ZoneOffset.UTC));
                }
            }
            return vector;
        }
        if (vector.layout == Layout.DOUBLE) {
            bytes.asDoubleBuffer().get(vector.doubles);
        } else {
            bytes.asLongBuffer().get(vector.longs);
        }
        bytes.position(bytes.position() + size * Long.BYTES);
        return vector;
    }
}
