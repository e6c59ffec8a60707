package dev.tufa.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Primitives;
import dev.tufa.engine.Column;
import dev.tufa.engine.Rows;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.sql.rowset.serial.SerialBlob;
import javax.sql.rowset.serial.SerialClob;
import org.apache.calcite.avatica.util.Cursor;
import org.joou.UByte;
import org.joou.UInteger;
import org.joou.ULong;
import org.joou.UShort;
import org.jspecify.annotations.Nullable;

/** Reads one column of the cursor's current row. Integers and doubles come straight from their vector. */
final class ColumnAccessor implements Cursor.Accessor {
    private final BatchCursor cursor;
    private final Rows rows;
    private final int index;
    private final Column column;
    private final Class<?> naturalClass;

    ColumnAccessor(BatchCursor cursor, Rows rows, int index) {
        this.cursor = cursor;
        this.rows = rows;
        this.index = index;
        column = rows.columns().get(index);
        naturalClass = JdbcTypes.javaClass(column.type());
    }

    private <T> @Nullable T get(Class<T> target, @Nullable Calendar calendar) throws SQLException {
        if (cursor.readNull(index)) {
            return null;
        }
        try {
            Object value = target == String.class
                    ? rows.text(index)
                    : convert(requireNonNull(rows.object(index)), target, calendar);
            if (!target.isInstance(value)) {
                throw new TufaException(
                        SqlState.CANNOT_COERCE,
                        "cannot read column \"%s\" of type %s as %s"
                                .formatted(column.name(), column.typeName(), target.getSimpleName()));
            }
            return target.cast(value);
        } catch (TufaException e) {
            throw Failures.toSql(e);
        }
    }

    private @Nullable Object convert(Object value, Class<?> target, @Nullable Calendar calendar) {
        if (value instanceof List<?> elements && !target.isInstance(value)) {
            TufaArray array = new TufaArray(requireNonNull(column.type().getComponentType()), elements);
            return target.isArray() ? array.getArray() : array;
        }
        return JavaObjects.convert(value, target, calendar);
    }

    private <T> T getOr(Class<T> target, T ifNull) throws SQLException {
        return Objects.requireNonNullElse(get(target, null), ifNull);
    }

    @Override
    public boolean wasNull() {
        return cursor.wasNull();
    }

    @Override
    public @Nullable Object getObject() throws SQLException {
        return get(naturalClass, null);
    }

    @Override
    public @Nullable Object getObject(Map<String, Class<?>> types) throws SQLException {
        return getObject();
    }

    @Override
    public <T> @Nullable T getObject(Class<T> type) throws SQLException {
        return type == Object.class ? type.cast(getObject()) : get(Primitives.wrap(type), null);
    }

    @Override
    public @Nullable String getString() throws SQLException {
        return get(String.class, null);
    }

    @Override
    public boolean getBoolean() throws SQLException {
        return getOr(Boolean.class, false);
    }

    @Override
    public byte getByte() throws SQLException {
        return getOr(Byte.class, (byte) 0);
    }

    @Override
    public short getShort() throws SQLException {
        return getOr(Short.class, (short) 0);
    }

    @Override
    public int getInt() throws SQLException {
        if (naturalClass == Integer.class || naturalClass == Long.class) {
            long value = getLong();
            if (value == (int) value) {
                return (int) value;
            }
        }
        return getOr(Integer.class, 0);
    }

    @Override
    public long getLong() throws SQLException {
        if (naturalClass == Integer.class || naturalClass == Long.class) {
            return cursor.readNull(index) ? 0 : rows.vector(index).longs[rows.row()];
        }
        return getOr(Long.class, 0L);
    }

    @Override
    public float getFloat() throws SQLException {
        return getOr(Float.class, 0f);
    }

    @Override
    public double getDouble() throws SQLException {
        if (naturalClass == Double.class) {
            return cursor.readNull(index) ? 0 : rows.vector(index).doubles[rows.row()];
        }
        return getOr(Double.class, 0d);
    }

    @Override
    public @Nullable BigDecimal getBigDecimal() throws SQLException {
        return get(BigDecimal.class, null);
    }

    @Override
    public @Nullable BigDecimal getBigDecimal(int scale) throws SQLException {
        BigDecimal value = getBigDecimal();
        return value == null ? null : value.setScale(scale, RoundingMode.HALF_UP);
    }

    @Override
    public byte @Nullable [] getBytes() throws SQLException {
        return get(byte[].class, null);
    }

    @Override
    public @Nullable Array getArray() throws SQLException {
        return get(Array.class, null);
    }

    @Override
    public @Nullable Date getDate(@Nullable Calendar calendar) throws SQLException {
        return get(Date.class, calendar);
    }

    @Override
    public @Nullable Time getTime(@Nullable Calendar calendar) throws SQLException {
        return get(Time.class, calendar);
    }

    @Override
    public @Nullable Timestamp getTimestamp(@Nullable Calendar calendar) throws SQLException {
        return get(Timestamp.class, calendar);
    }

    @Override
    public @Nullable InputStream getBinaryStream() throws SQLException {
        byte[] bytes = getBytes();
        return bytes == null ? null : new ByteArrayInputStream(bytes);
    }

    @Override
    public @Nullable InputStream getAsciiStream() throws SQLException {
        return getBinaryStream();
    }

    @Override
    public @Nullable Reader getCharacterStream() throws SQLException {
        String text = getString();
        return text == null ? null : new StringReader(text);
    }

    @Override
    public @Nullable Blob getBlob() throws SQLException {
        byte[] bytes = getBytes();
        return bytes == null ? null : new SerialBlob(bytes);
    }

    @Override
    public @Nullable Clob getClob() throws SQLException {
        String text = getString();
        return text == null ? null : new SerialClob(text.toCharArray());
    }

    @Override
    public @Nullable String getNString() throws SQLException {
        return getString();
    }

    @Override
    public @Nullable Reader getNCharacterStream() throws SQLException {
        return getCharacterStream();
    }

    @Override
    public InputStream getUnicodeStream() throws SQLException {
        throw Failures.unsupported("getUnicodeStream");
    }

    @Override
    public @Nullable UByte getUByte() throws SQLException {
        return get(UByte.class, null);
    }

    @Override
    public @Nullable UShort getUShort() throws SQLException {
        return get(UShort.class, null);
    }

    @Override
    public @Nullable UInteger getUInt() throws SQLException {
        return get(UInteger.class, null);
    }

    @Override
    public @Nullable ULong getULong() throws SQLException {
        return get(ULong.class, null);
    }

    @Override
    public @Nullable Ref getRef() throws SQLException {
        return get(Ref.class, null);
    }

    @Override
    public @Nullable Struct getStruct() throws SQLException {
        return get(Struct.class, null);
    }

    @Override
    public @Nullable URL getURL() throws SQLException {
        return get(URL.class, null);
    }

    @Override
    public @Nullable NClob getNClob() throws SQLException {
        return get(NClob.class, null);
    }

    @Override
    public @Nullable SQLXML getSQLXML() throws SQLException {
        return get(SQLXML.class, null);
    }
}
