package dev.tufa.adapters.store;

import dev.tufa.functions.Values;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Varints;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Writes the numbers, texts and values of which the manifest and the log are made. {@link Decoder} reads them. */
final class Encoder {
    private ByteBuffer buffer = ByteBuffer.allocate(256);

    Encoder number(long value) {
        Varints.write(value, room(Varints.MAX_BYTES));
        return this;
    }

    Encoder flag(boolean value) {
        return number(value ? 1 : 0);
    }

    Encoder bytes(byte[] value) {
        number(value.length).room(value.length).put(value);
        return this;
    }

    Encoder text(String value) {
        return bytes(value.getBytes(StandardCharsets.UTF_8));
    }

    <T> Encoder list(Collection<T> items, Consumer<T> writer) {
        number(items.size());
        items.forEach(writer);
        return this;
    }

    Encoder numbers(List<Integer> values) {
        return list(values, value -> number(value));
    }

    /** A boxed value. Objects other than text are written as SQL shows them in UTC. */
    void value(@Nullable Object value, RelDataType type) {
        flag(value != null);
        if (value != null) {
            switch (Layout.of(type)) {
                case LONG -> number((Long) value);
                case DOUBLE -> room(Double.BYTES).putDouble((Double) value);
                case WIDE -> text(value.toString());
                case OBJECT -> text(value instanceof String own ? own : Values.format(value, type, ZoneOffset.UTC));
            }
        }
    }

    int size() {
        return buffer.position();
    }

    byte[] toBytes() {
        return Arrays.copyOf(buffer.array(), size());
    }

    private ByteBuffer room(int bytes) {
        if (buffer.remaining() < bytes) {
            buffer = ByteBuffer.allocate(Math.addExact(size() + size() / 2, bytes))
                    .put(buffer.flip());
        }
        return buffer;
    }
}
