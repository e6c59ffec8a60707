package dev.tufa.adapters.tpc;

import dev.tufa.execution.storage.Chunk;
import dev.tufa.execution.storage.TableDefinition;
import dev.tufa.execution.storage.UniqueKey;
import dev.tufa.functions.Types;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Vector;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchColumnType;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;

/** TPC-H, from Trino's port of its generator. */
public final class TpchWorkload extends Workload {
    private static final int QUERIES = 22;
    private static final int SUPPLIERS = 10_000;
    private static final int PARTS = 200_000;
    private static final double CENTS = 100;

    /** Just under a segment, with room for the chance in the number of an order's lines. */
    private static final double CHUNK_ROWS = 32_000;

    public TpchWorkload(double scale) {
        super("tpch", scale);
    }

    @Override
    public List<String> tables() {
        return List.of("region", "nation", "supplier", "customer", "part", "partsupp", "orders", "lineitem");
    }

    @Override
    public TableDefinition definition(String table) {
        RelDataTypeFactory.Builder row = Types.FACTORY.builder();
        for (TpchColumn<?> column : TpchTable.getTable(table).getColumns()) {
            row.add(column.getColumnName(), type(column));
        }
        List<Integer> key = switch (table) {
            case "partsupp" -> List.of(0, 1);
            case "lineitem" -> List.of(0, 3);
            default -> List.of(0);
        };
        boolean keyed = !(table.equals("partsupp") && repeatsSuppliers());
        return new TableDefinition(
                table, row.build(), keyed ? List.of(new UniqueKey(table + "_pkey", key)) : List.of());
    }

    /** A part's four suppliers are some stride apart, and at a few tiny scales the stride comes back to the first. */
    private boolean repeatsSuppliers() {
        long suppliers = (long) (SUPPLIERS * scale);
        long parts = (long) (PARTS * scale);
        return LongStream.rangeClosed(0, (parts - 1) / suppliers)
                .map(round -> suppliers / 4 + round)
                .anyMatch(stride -> 2 * stride % suppliers == 0 || 3 * stride % suppliers == 0);
    }

    private static RelDataType type(TpchColumn<?> column) {
        TpchColumnType type = column.getType();
        return switch (type.getBase()) {
            case IDENTIFIER -> column.getColumnName().matches(".*(nation|region)key") ? Types.INTEGER : Types.BIGINT;
            case INTEGER -> Types.INTEGER;
            case DATE -> Types.DATE;
            case DOUBLE -> Types.decimal(15, 2);
            case VARCHAR -> Types.varchar(type.getPrecision().orElseThrow().intValue());
        };
    }

    @Override
    List<Chunk> chunks(String table) {
        double rowsAtScaleOne = switch (table) {
            case "supplier" -> SUPPLIERS;
            case "customer" -> 150_000;
            case "part" -> PARTS;
            case "partsupp" -> 800_000;
            case "orders" -> 1_500_000;
            case "lineitem" -> 6_000_000;
            default -> 0;
        };
        int parts = Math.max(1, (int) Math.ceil(rowsAtScaleOne * scale / CHUNK_ROWS));
        return IntStream.rangeClosed(1, parts)
                .mapToObj(part -> chunk(TpchTable.getTable(table), part, parts))
                .toList();
    }

    private <E extends TpchEntity> Chunk chunk(TpchTable<E> table, int part, int parts) {
        return sink -> write(
                table.getTableName(),
                table.createGenerator(scale, part, parts),
                (row, batch) -> store(row, table.getColumns(), batch),
                sink);
    }

    private static <E extends TpchEntity> void store(E row, List<TpchColumn<E>> columns, Batch batch) {
        for (int i = 0; i < batch.columns.length; i++) {
            TpchColumn<E> column = columns.get(i);
            Vector vector = batch.columns[i];
            switch (column.getType().getBase()) {
                case IDENTIFIER -> vector.longs[batch.size] = column.getIdentifier(row);
                case INTEGER -> vector.longs[batch.size] = column.getInteger(row);
                case DATE -> vector.longs[batch.size] = column.getDate(row);
                case DOUBLE -> vector.longs[batch.size] = Math.round(column.getDouble(row) * CENTS);
                case VARCHAR -> vector.objects[batch.size] = column.getString(row);
            }
        }
    }

    @Override
    public Map<String, String> queries() {
        Map<String, String> queries = new LinkedHashMap<>();
        for (int number = 1; number <= QUERIES; number++) {
            queries.put(
                    String.valueOf(number), fromTrinosDialect(resource("/io/trino/tpch/queries/q" + number + ".sql")));
        }
        return queries;
    }

    private static String fromTrinosDialect(String sql) {
        return sql.replaceAll("(?m)^--.*\n", "")
                .replaceAll("(?i)decimal '([0-9.]+)'", "$1")
                .replaceAll("(?i)date\\(('[^']+')\\)", "DATE $1")
                .replaceFirst("(?is)CREATE OR REPLACE VIEW (\\w+) AS(.*?);\\s*", "WITH $1 AS ($2)\n")
                .replaceFirst(";?\\s*$", "");
    }
}
