package dev.tufa.jdbc;

import dev.tufa.engine.Connection;
import dev.tufa.engine.Relation;
import dev.tufa.execution.codegen.Frame;
import dev.tufa.functions.Types;
import dev.tufa.functions.text.LikePattern;
import java.sql.DatabaseMetaData;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.MetaImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.jspecify.annotations.Nullable;

/** Answers {@code DatabaseMetaData}'s listings from the catalog that the connection sees. */
abstract class CatalogMeta extends MetaImpl {
    static final String CATALOG = "tufa";
    static final String SCHEMA = "public";
    static final int ISOLATION = java.sql.Connection.TRANSACTION_REPEATABLE_READ;

    private static final List<RelDataType> TYPES = List.of(
            Types.BOOLEAN,
            Types.SMALLINT,
            Types.INTEGER,
            Types.BIGINT,
            Types.REAL,
            Types.DOUBLE,
            Types.decimal(38, 38),
            Types.character(10_485_760),
            Types.TEXT,
            Types.varchar(10_485_760),
            Types.BYTEA,
            Types.UUID,
            Types.DATE,
            Types.TIME,
            Types.TIMESTAMP,
            Types.TIMESTAMPTZ,
            Types.INTERVAL);

    CatalogMeta(AvaticaConnection connection) {
        super(connection);
    }

    abstract Connection engine();

    @Override
    public Map<DatabaseProperty, Object> getDatabaseProperties(ConnectionHandle handle) {
        return Map.of(
                DatabaseProperty.GET_DEFAULT_TRANSACTION_ISOLATION,
                ISOLATION,
                DatabaseProperty.GET_S_Q_L_KEYWORDS,
                "ILIKE,LIMIT,MINUS,OFFSET,QUALIFY");
    }

    @Override
    public MetaResultSet getCatalogs(ConnectionHandle handle) {
        return listing(MetaCatalog.class, Stream.of(row(CATALOG)));
    }

    @Override
    public MetaResultSet getSchemas(ConnectionHandle handle, @Nullable String catalog, Pat schema) {
        return listing(MetaSchema.class, isHere(catalog, schema) ? Stream.of(row(SCHEMA, CATALOG)) : Stream.empty());
    }

    @Override
    public MetaResultSet getTableTypes(ConnectionHandle handle) {
        return listing(MetaTableType.class, Stream.of(row("TABLE"), row("VIEW")));
    }

    @Override
    public MetaResultSet getTables(
            ConnectionHandle handle, @Nullable String catalog, Pat schema, Pat table, @Nullable List<String> kinds) {
        return listing(
                MetaTable.class,
                relations(catalog, schema, table)
                        .filter(relation -> kinds == null || kinds.contains(kind(relation)))
                        .sorted(Comparator.comparing(CatalogMeta::kind))
                        .map(relation -> row(CATALOG, SCHEMA, relation.name(), kind(relation))));
    }

    @Override
    public MetaResultSet getColumns(
            ConnectionHandle handle, @Nullable String catalog, Pat schema, Pat table, Pat column) {
        return listing(
                MetaColumn.class,
                relations(catalog, schema, table)
                        .flatMap(relation -> relation.rowType().getFieldList().stream()
                                .filter(field -> matches(column, field.getName()))
                                .map(field -> column(relation, field))));
    }

    private static List<@Nullable Object> column(Relation relation, RelDataTypeField field) {
        RelDataType type = field.getType();
        return row(
                CATALOG,
                SCHEMA,
                relation.name(),
                field.getName(),
                JdbcTypes.id(type),
                JdbcTypes.name(type),
                JdbcTypes.precision(type),
                null,
                JdbcTypes.scale(type),
                10,
                type.isNullable() ? DatabaseMetaData.columnNullable : DatabaseMetaData.columnNoNulls,
                null,
                null,
                null,
                null,
                null,
                field.getIndex() + 1,
                type.isNullable() ? "YES" : "NO",
                null,
                null,
                null,
                null,
                "NO",
                "NO");
    }

    @Override
    public MetaResultSet getPrimaryKeys(
            ConnectionHandle handle, @Nullable String catalog, @Nullable String schema, String table) {
        return listing(
                MetaPrimaryKey.class,
                keyColumns(catalog, schema, table)
                        .filter(KeyColumn::primary)
                        .sorted(Comparator.comparing(KeyColumn::column))
                        .map(key -> row(CATALOG, SCHEMA, table, key.column, key.position, key.name)));
    }

    @Override
    public MetaResultSet getIndexInfo(
            ConnectionHandle handle,
            @Nullable String catalog,
            @Nullable String schema,
            String table,
            boolean unique,
            boolean approximate) {
        return listing(
                MetaIndexInfo.class,
                keyColumns(catalog, schema, table)
                        .sorted(Comparator.comparing(KeyColumn::name))
                        .map(key -> row(
                                CATALOG,
                                SCHEMA,
                                table,
                                false,
                                null,
                                key.name,
                                DatabaseMetaData.tableIndexHashed,
                                key.position,
                                key.column,
                                null,
                                key.rows,
                                0L)));
    }

    private record KeyColumn(String name, boolean primary, short position, String column, long rows) {}

    private Stream<KeyColumn> keyColumns(@Nullable String catalog, @Nullable String schema, String name) {
        if (!isHere(catalog, Pat.of(schema)) || !(engine().catalog().find(name) instanceof Relation.Table table)) {
            return Stream.empty();
        }
        return table.keys().stream()
                .flatMap(key -> IntStream.range(0, key.columns().size())
                        .mapToObj(i -> new KeyColumn(
                                key.name(),
                                key.equals(table.primaryKey()),
                                (short) (i + 1),
                                table.rowType()
                                        .getFieldNames()
                                        .get(key.columns().get(i)),
                                table.data().rowCount())));
    }

    @Override
    public MetaResultSet getTypeInfo(ConnectionHandle handle) {
        return listing(
                MetaTypeInfo.class,
                TYPES.stream().sorted(Comparator.comparing(JdbcTypes::id)).map(type -> {
                    String quote = JdbcTypes.isNumber(type) || type == Types.BOOLEAN ? null : "'";
                    return row(
                            JdbcTypes.name(type),
                            JdbcTypes.id(type),
                            JdbcTypes.precision(type),
                            quote,
                            quote,
                            null,
                            (short) DatabaseMetaData.typeNullable,
                            JdbcTypes.javaClass(type) == String.class,
                            (short) DatabaseMetaData.typeSearchable,
                            false,
                            false,
                            false,
                            null,
                            (short) 0,
                            (short) JdbcTypes.scale(type),
                            null,
                            null,
                            10);
                }));
    }

    private Stream<Relation> relations(@Nullable String catalog, Pat schema, Pat table) {
        return engine().catalog().relations().stream()
                .filter(relation -> isHere(catalog, schema) && matches(table, relation.name()));
    }

    private static String kind(Relation relation) {
        return relation instanceof Relation.View ? "VIEW" : "TABLE";
    }

    private static boolean isHere(@Nullable String catalog, Pat schema) {
        return (catalog == null || catalog.equals(CATALOG)) && matches(schema, SCHEMA);
    }

    private static boolean matches(Pat pattern, String name) {
        return pattern.s == null || LikePattern.of(pattern.s).matches(name);
    }

    private static List<@Nullable Object> row(@Nullable Object... values) {
        return Arrays.asList(values);
    }

    /** {@code shape} has a field for each column. A row may leave out the nulls at its end. */
    private MetaResultSet listing(Class<?> shape, Stream<List<@Nullable Object>> rows) {
        List<ColumnMetaData> columns = fieldMetaData(shape).columns;
        List<Object> padded = rows.<Object>map(row -> Arrays.copyOf(row.toArray(), columns.size()))
                .toList();
        return createResultSet(Map.of(), columns, CursorFactory.ARRAY, new Frame(0, true, padded));
    }
}
