package dev.tufa.jdbc;

import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** An array value, as a column gives it or {@code createArrayOf} makes it. */
final class TufaArray implements Array {
    private final RelDataType elementType;
    private final List<? extends @Nullable Object> elements;

    TufaArray(RelDataType elementType, List<? extends @Nullable Object> elements) {
        this.elementType = elementType;
        this.elements = elements;
    }

    @Override
    public String getBaseTypeName() {
        return JdbcTypes.name(elementType);
    }

    @Override
    public int getBaseType() {
        return JdbcTypes.id(elementType);
    }

    @Override
    public Object getArray() {
        Class<?> elementClass = JdbcTypes.javaClass(elementType);
        List<@Nullable Object> converted = new ArrayList<>();
        boolean uniform = true;
        for (Object element : elements) {
            Object natural = element == null ? null : JavaObjects.convert(element, elementClass, null);
            uniform &= element == null || natural != null;
            converted.add(natural == null ? element : natural);
        }
        return converted.toArray(
                (Object[]) java.lang.reflect.Array.newInstance(uniform ? elementClass : Object.class, 0));
    }

    @Override
    public Object getArray(Map<String, Class<?>> types) {
        return getArray();
    }

    @Override
    public Object getArray(long index, int count) throws SQLException {
        if (index < 1 || count < 0 || index - 1 > elements.size()) {
            throw Failures.toSql(
                    new TufaException(SqlState.ARRAY_SUBSCRIPT_ERROR, "array index " + index + " is out of range"));
        }
        int end = (int) Math.min(elements.size(), index - 1 + count);
        return new TufaArray(elementType, elements.subList((int) index - 1, end)).getArray();
    }

    @Override
    public Object getArray(long index, int count, Map<String, Class<?>> types) throws SQLException {
        return getArray(index, count);
    }

    @Override
    public ResultSet getResultSet() throws SQLException {
        throw Failures.unsupported("reading an array as a result set");
    }

    @Override
    public ResultSet getResultSet(Map<String, Class<?>> types) throws SQLException {
        return getResultSet();
    }

    @Override
    public ResultSet getResultSet(long index, int count) throws SQLException {
        return getResultSet();
    }

    @Override
    public ResultSet getResultSet(long index, int count, Map<String, Class<?>> types) throws SQLException {
        return getResultSet();
    }

    @Override
    public void free() {}

    @Override
    public String toString() {
        return elements.toString();
    }
}
