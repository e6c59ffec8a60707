package dev.tufa.jdbc;

import dev.tufa.engine.Column;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.ResultSetMetaData;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.rel.type.RelDataType;

/** Describes SQL types in JDBC's terms. */
final class JdbcTypes {
    /** {@code size} is JDBC's precision: digits of a number, or characters of the longest value. */
    private record Facts(int id, Class<?> javaClass, int size) {}

    private static final int UNLIMITED = Integer.MAX_VALUE;
    private static final int MICROSECOND_DIGITS = 6;

    private JdbcTypes() {}

    private static Facts facts(RelDataType type) {
        int declared = type.getPrecision() > 0 ? type.getPrecision() : UNLIMITED;
        return switch (type.getSqlTypeName()) {
            case BOOLEAN -> new Facts(Types.BOOLEAN, Boolean.class, 1);
            case SMALLINT -> new Facts(Types.SMALLINT, Integer.class, 5);
            case INTEGER -> new Facts(Types.INTEGER, Integer.class, 10);
            case BIGINT -> new Facts(Types.BIGINT, Long.class, 19);
            case REAL -> new Facts(Types.REAL, Float.class, 8);
            case DOUBLE -> new Facts(Types.DOUBLE, Double.class, 17);
            case DECIMAL -> new Facts(Types.DECIMAL, BigDecimal.class, type.getScale() < 0 ? 0 : declared);
            case CHAR -> new Facts(Types.CHAR, String.class, declared);
            case VARCHAR -> new Facts(Types.VARCHAR, String.class, declared);
            case VARBINARY -> new Facts(Types.VARBINARY, byte[].class, UNLIMITED);
            case DATE -> new Facts(Types.DATE, Date.class, 10);
            case TIME -> new Facts(Types.TIME, Time.class, 15);
            case TIMESTAMP -> new Facts(Types.TIMESTAMP, Timestamp.class, 26);
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> new Facts(Types.TIMESTAMP_WITH_TIMEZONE, OffsetDateTime.class, 32);
            case UUID -> new Facts(Types.OTHER, UUID.class, 36);
            case ARRAY -> new Facts(Types.ARRAY, Array.class, UNLIMITED);
            default -> new Facts(Types.OTHER, String.class, UNLIMITED);
        };
    }

    static int id(RelDataType type) {
        return facts(type).id;
    }

    /** The class of {@code getObject}'s result. */
    static Class<?> javaClass(RelDataType type) {
        return facts(type).javaClass;
    }

    static int precision(RelDataType type) {
        return facts(type).size;
    }

    static int scale(RelDataType type) {
        return switch (type.getSqlTypeName()) {
            case DECIMAL -> Math.max(0, type.getScale());
            case TIME, TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> MICROSECOND_DIGITS;
            default -> 0;
        };
    }

    /** The type's name without its length, precision or scale. */
    static String name(RelDataType type) {
        String name = dev.tufa.functions.Types.name(type);
        return name.indexOf('(') < 0 ? name : name.replaceFirst("\\(.*\\)", "");
    }

    static boolean isNumber(RelDataType type) {
        return Number.class.isAssignableFrom(javaClass(type));
    }

    static Meta.Signature signature(String sql, List<Column> columns, List<RelDataType> parameters) {
        return new Meta.Signature(
                IntStream.range(0, columns.size())
                        .mapToObj(i -> column(i, columns.get(i)))
                        .toList(),
                sql,
                parameters.stream().map(JdbcTypes::parameter).toList(),
                Map.of(),
                null,
                Meta.StatementType.SELECT);
    }

    private static ColumnMetaData column(int ordinal, Column column) {
        RelDataType type = column.type();
        Facts facts = facts(type);
        boolean signed = isNumber(type);
        int displaySize = facts.size == 0 ? UNLIMITED : facts.size + (signed ? 2 : 0);
        return new ColumnMetaData(
                ordinal,
                /* autoIncrement= */ false,
                /* caseSensitive= */ facts.javaClass == String.class,
                /* searchable= */ true,
                /* currency= */ false,
                type.isNullable() ? ResultSetMetaData.columnNullable : ResultSetMetaData.columnNoNulls,
                signed,
                displaySize,
                column.name(),
                column.name(),
                /* schemaName= */ "",
                facts.size,
                scale(type),
                /* tableName= */ "",
                /* catalogName= */ "",
                ColumnMetaData.scalar(facts.id, name(type), ColumnMetaData.Rep.OBJECT),
                /* readOnly= */ true,
                /* writable= */ false,
                /* definitelyWritable= */ false,
                facts.javaClass.getName());
    }

    private static AvaticaParameter parameter(RelDataType type) {
        return new AvaticaParameter(
                isNumber(type),
                precision(type),
                scale(type),
                id(type),
                name(type),
                javaClass(type).getName(),
                "?");
    }
}
