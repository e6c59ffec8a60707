package dev.tufa.jdbc;

import dev.tufa.engine.Catalog;
import dev.tufa.engine.Connection;
import dev.tufa.engine.Relation;
import dev.tufa.engine.Schema;
import dev.tufa.engine.TableRules;
import dev.tufa.execution.codegen.Frame;
import dev.tufa.functions.Types;
import dev.tufa.functions.text.LikePattern;
import java.sql.DatabaseMetaData;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.MetaImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.jspecify.annotations.Nullable;

/** Answers {@code DatabaseMetaData}'s listings from the catalog that the connection sees. */
abstract class CatalogMeta extends MetaImpl {
    static final String CATALOG = Catalog.NAME;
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
    public ConnectionProperties connectionSync(ConnectionHandle handle, ConnectionProperties changes) {
        connProps.merge(changes);
        engine().setReadOnly(connProps.isReadOnly());
        engine().setAutoCommit(connProps.isAutoCommit());
        // There is one of each, so a request for another has no effect.
        return connProps.setTransactionIsolation(ISOLATION).setCatalog(CATALOG);
    }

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
        return listing(
                MetaSchema.class,
                engine().catalog()
                        .all(Schema.class)
                        .filter(found -> isHere(catalog) && matches(schema, found.name()))
                        .map(found -> row(found.name(), CATALOG)));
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
                        .map(relation -> row(CATALOG, relation.id().schema(), relation.name(), kind(relation))));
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
        TableRules rules = relation instanceof Relation.Table table ? table.rules() : TableRules.NONE;
        return row(
                CATALOG,
                relation.id().schema(),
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
                rules.defaults().get(field.getName()),
                null,
                null,
                null,
                field.getIndex() + 1,
                type.isNullable() ? "YES" : "NO",
                null,
                null,
                null,
                null,
                rules.generated().containsKey(field.getName()) ? "YES" : "NO",
                "NO");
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
        return relations(catalog)
                .filter(relation -> matches(schema, relation.id().schema()) && matches(table, relation.name()));
    }

    Stream<Relation> relations(@Nullable String catalog) {
        return isHere(catalog) ? engine().catalog().relations().stream() : Stream.empty();
    }

    private static String kind(Relation relation) {
        return relation instanceof Relation.View ? "VIEW" : "TABLE";
    }

    private static boolean isHere(@Nullable String catalog) {
        return catalog == null || catalog.equals(CATALOG);
    }

    private static boolean matches(Pat pattern, String name) {
        return pattern.s == null || LikePattern.of(pattern.s).matches(name);
    }

    static List<@Nullable Object> row(@Nullable Object... values) {
        return Arrays.asList(values);
    }

    /** {@code shape} has a field for each column. A row may leave out the nulls at its end. */
    MetaResultSet listing(Class<?> shape, Stream<List<@Nullable Object>> rows) {
        List<ColumnMetaData> columns = fieldMetaData(shape).columns;
        List<Object> padded = rows.<Object>map(row -> Arrays.copyOf(row.toArray(), columns.size()))
                .toList();
        return createResultSet(Map.of(), columns, CursorFactory.ARRAY, new Frame(0, true, padded));
    }
}
