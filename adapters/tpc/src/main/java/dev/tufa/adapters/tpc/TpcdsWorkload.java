package dev.tufa.adapters.tpc;

import dev.tufa.execution.storage.Chunk;
import dev.tufa.execution.storage.TableDefinition;
import dev.tufa.functions.FieldParser;
import dev.tufa.functions.Types;
import dev.tufa.spi.data.Batch;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;

/** TPC-DS, from Trino's port of its generator, with Spark's copy of the queries. The tables declare no keys. */
public final class TpcdsWorkload extends Workload {
    private static final int QUERIES = 99;
    private static final Set<Integer> TWO_PART_QUERIES = Set.of(14, 23, 24, 39);

    /** The generator's column names that differ from the specification's. */
    private static final Map<String, String> MISSPELLINGS =
            Map.of("p_response_targe", "p_response_target", "s_tax_precentage", "s_tax_percentage");

    /** The generator does not split a table that is smaller. */
    private static final long CHUNK_ROWS = 1_000_000;

    public TpcdsWorkload(double scale) {
        super("tpcds", scale);
    }

    @Override
    public List<String> tables() {
        return Table.getBaseTables().stream()
                .filter(table -> table != Table.DBGEN_VERSION)
                .map(Table::getName)
                .toList();
    }

    @Override
    public TableDefinition definition(String table) {
        RelDataTypeFactory.Builder row = Types.FACTORY.builder();
        for (Column column : Table.getTable(table).getColumns()) {
            row.add(
                    MISSPELLINGS.getOrDefault(column.getName(), column.getName()),
                    Types.nullable(type(column.getType())));
        }
        return new TableDefinition(table, row.build(), List.of());
    }

    private static RelDataType type(ColumnType type) {
        return switch (type.getBase()) {
            case IDENTIFIER, INTEGER -> Types.INTEGER;
            case DATE -> Types.DATE;
            case TIME -> Types.TIME;
            case DECIMAL ->
                Types.decimal(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
            case CHAR, VARCHAR -> Types.varchar(type.getPrecision().orElseThrow());
        };
    }

    @Override
    List<Chunk> chunks(String name) {
        Table table = Table.getTable(name);
        Session whole = Session.getDefaultSession().withScale(scale).withTable(table);
        int parts = (int) (whole.getScaling().getRowCount(table) / CHUNK_ROWS) + 1;
        return IntStream.rangeClosed(1, parts)
                .mapToObj(part -> chunk(table, whole.withParallelism(parts).withChunkNumber(part)))
                .toList();
    }

    private Chunk chunk(Table table, Session session) {
        List<FieldParser> parsers = Arrays.stream(table.getColumns())
                .map(column -> FieldParser.of(type(column.getType()), ZoneOffset.UTC))
                .toList();
        return sink -> write(
                table.getName(),
                Results.constructResults(table, session),
                (rows, batch) -> store(rows.get(0), parsers, batch),
                sink);
    }

    private static void store(List<String> row, List<FieldParser> parsers, Batch batch) {
        for (int i = 0; i < batch.columns.length; i++) {
            String text = row.get(i);
            if (text == null) {
                batch.columns[i].setNull(batch.size);
            } else {
                parsers.get(i).parse(text, batch.columns[i], batch.size);
            }
        }
    }

    @Override
    public Map<String, String> queries() {
        Map<String, String> queries = new LinkedHashMap<>();
        for (int number = 1; number <= QUERIES; number++) {
            for (String part : TWO_PART_QUERIES.contains(number) ? List.of("a", "b") : List.of("")) {
                queries.put(number + part, fromSparksDialect(resource("tpcds/q" + number + part + ".sql")));
            }
        }
        return queries;
    }

    private static String fromSparksDialect(String sql) {
        return sql.replace('`', '"')
                .replaceAll("(?i)interval (\\d+) days?", "INTERVAL '$1' DAY")
                .replaceAll("\\bc_last_review_date\\b", "c_last_review_date_sk")
                .replace(") at,", ") \"at\",")
                .strip();
    }
}
