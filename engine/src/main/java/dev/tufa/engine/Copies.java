package dev.tufa.engine;

import dev.tufa.adapters.files.CsvExport;
import dev.tufa.adapters.files.CsvLoader;
import dev.tufa.adapters.files.CsvOptions;
import dev.tufa.execution.storage.MemoryTable;
import dev.tufa.execution.storage.TableDefinition;
import dev.tufa.functions.Types;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.sql.SqlText;
import dev.tufa.sql.Statement;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;

/** COPY, between a table or query and a file. */
final class Copies {
    private Copies() {}

    static Result from(Statement.CopyFrom copy, Execution execution) {
        long[] count = {0};
        execution.transactions.change(catalog -> {
            Relation.Table table = catalog.table(copy.table());
            List<Integer> columns = table.positions(copy.columns());
            MemoryTable grown = columns.containsAll(table.defaults().keySet())
                    ? load(table.data(), columns, copy, execution)
                    : loadWithDefaults(table, columns, copy, catalog, execution);
            count[0] = grown.rowCount() - table.data().rowCount();
            return catalog.refill(table, grown);
        });
        return new Result.Count(count[0]);
    }

    private static MemoryTable load(
            MemoryTable table, List<Integer> columns, Statement.CopyFrom copy, Execution execution) {
        return CsvLoader.load(
                table,
                columns,
                path(copy.path()),
                CsvOptions.parse(copy.options()),
                execution.zone(),
                execution.threads(),
                execution.cancellation);
    }

    /** Defaults are expressions, so the file goes to a scratch table, and INSERT takes it from there. */
    private static MemoryTable loadWithDefaults(
            Relation.Table table,
            List<Integer> columns,
            Statement.CopyFrom copy,
            Catalog catalog,
            Execution execution) {
        RelDataType fields = Types.FACTORY.createStructType(
                columns.stream().map(table.rowType().getFieldList()::get).toList());
        MemoryTable empty =
                MemoryTable.empty(new TableDefinition(table.name(), fields, List.of()), execution.database.memory);
        MemoryTable scratch =
                load(empty, IntStream.range(0, columns.size()).boxed().toList(), copy, execution);
        String scratchName = UUID.randomUUID().toString();
        String names = fields.getFieldNames().stream().map(Copies::quote).collect(Collectors.joining(", "));
        Statement insert = Statement.parse(SqlText.of(
                "INSERT INTO %s (%s) SELECT * FROM %s".formatted(quote(table.name()), names, quote(scratchName))));
        Appender appender = new Appender(table.data());
        execution.forEachBatch(
                execution.plan(insert, catalog.define(scratchName, Relation.Table.of(scratch))), appender::add);
        return appender.commit();
    }

    private static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    static Result to(Statement.CopyTo copy, Execution execution) {
        CsvOptions options = CsvOptions.parse(copy.options());
        Execution.Planned planned = execution.plan(copy, execution.transactions.catalog());
        RelDataTypeFactory.Builder rowType = Types.FACTORY.builder();
        planned.compiled().columns().forEach(column -> rowType.add(column.name(), column.type()));
        return new Result.Count(CsvExport.write(
                path(copy.path()),
                rowType.build(),
                options,
                execution.zone(),
                sink -> execution.forEachBatch(planned, sink)));
    }

    static Path path(String text) {
        try {
            return Path.of(text);
        } catch (InvalidPathException e) {
            throw new TufaException(
                    SqlState.UNDEFINED_FILE, "\"" + text + "\" is not a valid path: " + e.getReason(), e);
        }
    }
}
