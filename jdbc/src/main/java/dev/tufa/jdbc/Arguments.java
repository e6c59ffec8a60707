package dev.tufa.jdbc;

import com.google.common.io.CharStreams;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns what a program binds into the Java values that the engine takes. */
final class Arguments {
    private Arguments() {}

    /** {@code wantsInstant} says that the parameter stands where a TIMESTAMPTZ is expected. */
    static @Nullable Object fromJdbc(@Nullable Object value, Calendar calendar, boolean wantsInstant)
            throws SQLException {
        if (value instanceof Date date) {
            return LegacyTimes.toJavaTime(date, calendar, wantsInstant);
        } else if (value instanceof Byte small) {
            return small.shortValue();
        } else if (value instanceof Character character) {
            return character.toString();
        } else if (value instanceof BigInteger whole) {
            return new BigDecimal(whole);
        } else if (value instanceof byte[] bytes) {
            return bytes.clone();
        } else if (value instanceof Blob blob) {
            return read(blob.getBinaryStream());
        } else if (value instanceof Clob clob) {
            return read(clob.getCharacterStream());
        } else if (value instanceof InputStream || value instanceof Reader) {
            return read(value);
        } else if (value instanceof Array array) {
            return fromJdbc(array.getArray(), calendar, wantsInstant);
        } else if (value instanceof Collection<?> elements) {
            return fromJdbc(elements.toArray(), calendar, wantsInstant);
        } else if (value != null && value.getClass().isArray()) {
            List<@Nullable Object> elements = new ArrayList<>();
            for (int i = 0; i < java.lang.reflect.Array.getLength(value); i++) {
                elements.add(fromJdbc(java.lang.reflect.Array.get(value, i), calendar, wantsInstant));
            }
            return elements;
        }
        return value;
    }

    private static Object read(Object stream) {
        try {
            return stream instanceof Reader reader
                    ? CharStreams.toString(reader)
                    : ((InputStream) stream).readAllBytes();
        } catch (IOException e) {
            throw new TufaException(SqlState.IO_ERROR, "could not read the parameter: " + e.getMessage(), e);
        }
    }

    /** Converts a value to the JDBC type that the program named. Text for any other type is read where it is used. */
    static @Nullable Object convert(@Nullable Object value, int sqlType) {
        if (value == null) {
            return null;
        }
        return switch (sqlType) {
            case Types.BIT, Types.BOOLEAN -> Conversions.toBoolean(value);
            case Types.TINYINT, Types.SMALLINT -> (short) Conversions.toWhole(value, Short.MIN_VALUE, Short.MAX_VALUE);
            case Types.INTEGER -> (int) Conversions.toWhole(value, Integer.MIN_VALUE, Integer.MAX_VALUE);
            case Types.BIGINT -> Conversions.toWhole(value, Long.MIN_VALUE, Long.MAX_VALUE);
            case Types.REAL -> (float) Conversions.toDouble(value);
            case Types.FLOAT, Types.DOUBLE -> Conversions.toDouble(value);
            case Types.DECIMAL, Types.NUMERIC -> Conversions.toDecimal(value);
            case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.NCHAR, Types.NVARCHAR ->
                value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
            case Types.DATE -> temporal(value, LocalDate.class);
            case Types.TIME -> temporal(value, LocalTime.class);
            case Types.TIMESTAMP -> value instanceof OffsetDateTime ? value : temporal(value, LocalDateTime.class);
            default -> value;
        };
    }

    private static Object temporal(Object value, Class<?> target) {
        Object converted = JavaObjects.convert(value, target, null);
        if (converted == null) {
            throw new TufaException(
                    SqlState.CANNOT_COERCE, "cannot convert " + value + " to " + target.getSimpleName());
        }
        return converted;
    }
}
