package dev.tufa.server.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.tufa.functions.number.NumberText;
import dev.tufa.functions.time.DateTimeText;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.nio.ByteBuffer;
import java.util.List;

/** Messages for a client, as they are put together. */
final class Reply {
    private static final int FIRST_BYTES = 512;
    private static final int KEPT_BYTES = 256 << 10;

    private final byte[] digits = new byte[NumberText.MAX_UNSCALED_LENGTH];
    private ByteBuffer buffer = ByteBuffer.allocate(FIRST_BYTES);

    /** Where the message that is being written starts; -1 between messages. */
    private int start = -1;

    private ByteBuffer room(int bytes) {
        if (buffer.remaining() < bytes) {
            buffer = ByteBuffer.allocate(Math.max(2 * buffer.capacity(), Math.addExact(buffer.position(), bytes)))
                    .put(buffer.flip());
        }
        return buffer;
    }

    /** Drops a message that a failure left unfinished. */
    Reply begin(char type) {
        start = start < 0 ? buffer.position() : start;
        buffer.position(start);
        return int8(type).int32(0);
    }

    void end() {
        buffer.putInt(start + 1, buffer.position() - start - 1);
        start = -1;
    }

    void empty(char type) {
        begin(type).end();
    }

    Reply int8(int value) {
        room(1).put((byte) value);
        return this;
    }

    Reply int16(int value) {
        room(Short.BYTES).putShort((short) value);
        return this;
    }

    Reply int32(int value) {
        room(Integer.BYTES).putInt(value);
        return this;
    }

    Reply int64(long value) {
        room(Long.BYTES).putLong(value);
        return this;
    }

    Reply bytes(byte[] bytes, int from, int length) {
        room(length).put(bytes, from, length);
        return this;
    }

    Reply bytes(byte[] bytes) {
        return bytes(bytes, 0, bytes.length);
    }

    Reply text(String text) {
        byte[] array = room(text.length()).array();
        int at = buffer.position();
        int bits = 0;
        // Most values are ASCII, and so need no array of their own.
        for (int i = 0; i < text.length(); i++) {
            bits |= text.charAt(i);
            array[at + i] = (byte) text.charAt(i);
        }
        if (bits > Ascii.MAX) {
            return bytes(text.getBytes(UTF_8));
        }
        buffer.position(at + text.length());
        return this;
    }

    void number(long unscaled, int scale) {
        int at = NumberText.writeUnscaled(unscaled, scale, digits);
        bytes(digits, at, digits.length - at);
    }

    void date(long day) {
        if (DateTimeText.writePlainDate(day, digits)) {
            bytes(digits, 0, DateTimeText.PLAIN_DATE_LENGTH);
        } else {
            text(DateTimeText.date(day));
        }
    }

    /** A zero byte in the text would end it early, and turn the rest into further fields. */
    Reply string(String text) {
        return text(text.replace('\0', '\uFFFD')).int8(0);
    }

    /** Leaves room for a value's length, which {@link #endValue} fills in. */
    int beginValue() {
        return int32(0).size();
    }

    void endValue(int begun) {
        buffer.putInt(begun - Integer.BYTES, buffer.position() - begun);
    }

    void parameter(String name, String value) {
        begin('S').string(name).string(value).end();
    }

    void warning(SqlState state, String text) {
        fields('N', "WARNING", state, text).int8(0).end();
    }

    void fatal(TufaException failure) {
        fields('E', "FATAL", failure.state(), failure.reason()).int8(0).end();
    }

    /** @param sql the text in which the failure has its place */
    void error(TufaException failure, String sql) {
        fields('E', "ERROR", failure.state(), failure.reason());
        TufaException.Place place = failure.place();
        // A failure while running is placed at its whole statement, where psql would draw a caret to no purpose.
        if (place != null && (place.line() > 1 || place.column() > 1 || failure.state() == SqlState.SYNTAX_ERROR)) {
            int8('P').string(Integer.toString(position(place, sql)));
        }
        int8(0).end();
    }

    /** In characters, from 1. */
    private static int position(TufaException.Place place, String sql) {
        int at = 0;
        for (int line = 1; line < place.line(); line++) {
            at = sql.indexOf('\n', at) + 1;
        }
        return sql.codePointCount(0, Math.min(sql.length(), at + place.column() - 1)) + 1;
    }

    private Reply fields(char type, String severity, SqlState state, String text) {
        begin(type);
        for (String field : List.of("S" + severity, "V" + severity, "C" + state.code(), "M" + text)) {
            string(field);
        }
        return this;
    }

    int size() {
        return buffer.position();
    }

    /** Hands over all messages so far. */
    ByteBuf take(ByteBufAllocator allocator) {
        int length = start < 0 ? size() : start;
        ByteBuf bytes = allocator.ioBuffer(length).writeBytes(buffer.array(), 0, length);
        buffer = buffer.capacity() > KEPT_BYTES ? ByteBuffer.allocate(FIRST_BYTES) : buffer.clear();
        start = -1;
        return bytes;
    }
}
