package dev.tufa.functions;

import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import org.apache.calcite.rel.type.RelDataType;

/** A type without its length, precision or element: what overloads and casts are chosen by. */
public enum BaseType {
    BOOL("boolean", Category.BOOLEAN, 0),
    INT2("smallint", Category.NUMBER, 0),
    INT4("integer", Category.NUMBER, 1),
    INT8("bigint", Category.NUMBER, 2),
    NUMERIC("numeric", Category.NUMBER, 3),
    FLOAT4("real", Category.NUMBER, 4),
    FLOAT8("double precision", Category.NUMBER, 5),
    BPCHAR("character", Category.STRING, 0),
    TEXT("text", Category.STRING, 1),
    BYTEA("bytea", Category.BYTES, 0),
    UUID("uuid", Category.UUID, 0),
    DATE("date", Category.INSTANT, 0),
    TIMESTAMP("timestamp without time zone", Category.INSTANT, 1),
    TIMESTAMPTZ("timestamp with time zone", Category.INSTANT, 2),
    TIME("time without time zone", Category.SPAN, 0),
    INTERVAL("interval", Category.SPAN, 1),
    ARRAY("array", Category.ARRAY, 0),
    /** A quoted literal, NULL or parameter, which takes the type that its place asks for. */
    UNKNOWN("unknown", Category.UNKNOWN, 0);

    /** Within a category, a type converts implicitly to those of higher rank. */
    enum Category {
        BOOLEAN,
        NUMBER,
        STRING,
        BYTES,
        UUID,
        INSTANT,
        SPAN,
        ARRAY,
        UNKNOWN
    }

    final String sqlName;
    final Category category;
    private final int rank;

    BaseType(String sqlName, Category category, int rank) {
        this.sqlName = sqlName;
        this.category = category;
        this.rank = rank;
    }

    public static BaseType of(RelDataType type) {
        return switch (type.getSqlTypeName()) {
            case BOOLEAN -> BOOL;
            case TINYINT, SMALLINT -> INT2;
            case INTEGER -> INT4;
            case BIGINT -> INT8;
            case DECIMAL -> NUMERIC;
            case REAL -> FLOAT4;
            case FLOAT, DOUBLE -> FLOAT8;
            case CHAR -> BPCHAR;
            case VARCHAR -> type instanceof TypeSystem.ExtraType ? UNKNOWN : TEXT;
            case BINARY, VARBINARY -> BYTEA;
            case UUID -> UUID;
            case DATE -> DATE;
            case TIME -> TIME;
            case TIMESTAMP -> TIMESTAMP;
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> TIMESTAMPTZ;
            case INTERVAL_DAY_SECOND -> INTERVAL;
            case ARRAY -> ARRAY;
            case NULL, UNKNOWN -> UNKNOWN;
            default -> throw new TufaException(SqlState.FEATURE_NOT_SUPPORTED, "type " + type + " is not supported");
        };
    }

    public boolean isInteger() {
        return this == INT2 || this == INT4 || this == INT8;
    }

    public boolean isExact() {
        return isInteger() || this == NUMERIC;
    }

    public boolean isFloat() {
        return this == FLOAT4 || this == FLOAT8;
    }

    public boolean isNumber() {
        return category == Category.NUMBER;
    }

    public boolean isString() {
        return category == Category.STRING;
    }

    /** Whether an overload on this type wins over others of its category when none matches exactly. */
    boolean isPreferred() {
        return this == FLOAT8 || this == TEXT || this == TIMESTAMPTZ || this == INTERVAL || this == BOOL;
    }

    boolean convertsImplicitlyTo(BaseType other) {
        return this == UNKNOWN || (category == other.category && (rank <= other.rank || isString()));
    }

    /** The type that holds every value of this base type. */
    RelDataType widest() {
        return switch (this) {
            case BOOL -> Types.BOOLEAN;
            case INT2 -> Types.SMALLINT;
            case INT4 -> Types.INTEGER;
            case INT8 -> Types.BIGINT;
            case NUMERIC -> Types.NUMERIC;
            case FLOAT4 -> Types.REAL;
            case FLOAT8 -> Types.DOUBLE;
            case BPCHAR -> Types.character(RelDataType.PRECISION_NOT_SPECIFIED);
            case TEXT, UNKNOWN -> Types.TEXT;
            case BYTEA -> Types.BYTEA;
            case UUID -> Types.UUID;
            case DATE -> Types.DATE;
            case TIME -> Types.TIME;
            case TIMESTAMP -> Types.TIMESTAMP;
            case TIMESTAMPTZ -> Types.TIMESTAMPTZ;
            case INTERVAL -> Types.INTERVAL;
            case ARRAY -> throw new IllegalStateException("an array type needs its element");
        };
    }
}
