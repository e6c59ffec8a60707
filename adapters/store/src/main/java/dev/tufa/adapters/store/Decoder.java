package dev.tufa.adapters.store;

import dev.tufa.functions.Values;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Varints;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Reads what an {@link Encoder} wrote, once a checksum has vouched for it. */
final class Decoder {
    private final ByteBuffer buffer;

    Decoder(ByteBuffer buffer) {
        this.buffer = buffer;
    }

    Decoder(byte[] bytes) {
        this(ByteBuffer.wrap(bytes));
    }

    long number() {
        return Varints.read(buffer);
    }

    int integer() {
        return Math.toIntExact(number());
    }

    boolean flag() {
        return number() != 0;
    }

    byte[] bytes() {
        byte[] value = new byte[integer()];
        buffer.get(value);
        return value;
    }

    String text() {
        return new String(bytes(), StandardCharsets.UTF_8);
    }

    void repeat(Runnable reader) {
        for (int left = integer(); left > 0; left--) {
            reader.run();
        }
    }

    <T> List<T> list(Supplier<T> reader) {
        List<T> items = new ArrayList<>();
        repeat(() -> items.add(reader.get()));
        return items;
    }

    List<Integer> numbers() {
        return list(this::integer);
    }

    @Nullable
    Object value(RelDataType type) {
        if (!flag()) {
            return null;
        }
        return switch (Layout.of(type)) {
            case LONG -> Long.valueOf(number());
            case DOUBLE -> Double.valueOf(buffer.getDouble());
            case WIDE -> {
                BigInteger unscaled = new BigInteger(text());
                yield unscaled.bitLength() < Long.SIZE ? (Object) unscaled.longValue() : unscaled;
            }
            case OBJECT -> SqlTypeUtil.isCharacter(type) ? text() : Values.fromText(text(), type, ZoneOffset.UTC);
        };
    }
}
