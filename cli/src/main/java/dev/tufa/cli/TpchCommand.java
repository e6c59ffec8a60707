package dev.tufa.cli;

import static java.util.Objects.requireNonNull;

import dev.tufa.adapters.tpc.TpchWorkload;
import dev.tufa.adapters.tpc.Workload;
import dev.tufa.engine.Connection;
import dev.tufa.engine.Database;
import dev.tufa.engine.Rows;
import dev.tufa.execution.storage.MemoryTable;
import dev.tufa.planner.Explain;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** Generates TPC-H's data and runs its queries. */
@Command(
        name = "tpch",
        description = "Generate TPC-H data, then plan and run its queries.",
        mixinStandardHelpOptions = true)
final class TpchCommand implements Callable<Integer> {
    private static final int QUERIES = 22;
    private static final double LEAST_SCALE = 0.001;

    @ParentCommand
    @SuppressWarnings("NullAway.Init")
    Main main;

    @CommandLine.Spec
    @SuppressWarnings("NullAway.Init")
    CommandLine.Model.CommandSpec command;

    @Option(
            names = "--scale",
            paramLabel = "FACTOR",
            description = "The size of the data; 1 has six million line items. Default: 0.1.")
    double scale = 0.1;

    @Option(
            names = "--query",
            paramLabel = "N",
            description = "Run only this query, and show its SQL, plan and answer.")
    @Nullable
    Integer query;

    @Override
    public Integer call() throws IOException {
        if (query != null && (query < 1 || query > QUERIES)) {
            throw new CommandLine.ParameterException(command.commandLine(), "--query must be from 1 to " + QUERIES);
        } else if (!Double.isFinite(scale) || scale < LEAST_SCALE) {
            throw new CommandLine.ParameterException(command.commandLine(), "--scale must be at least " + LEAST_SCALE);
        }
        try (Database database = EngineLoader.newDatabase()) {
            Workload workload = new TpchWorkload(scale);
            Connection connection = database.connect();
            generate(workload, connection);
            if (query == null) {
                timeAll(workload.queries(), connection);
            } else {
                show(requireNonNull(workload.queries().get(query.toString())), connection);
            }
        }
        return 0;
    }

    private void generate(Workload workload, Connection connection) {
        PrintWriter err = main.console.err();
        err.println("Generating TPC-H at scale "
                + BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString());
        for (String table : workload.tables()) {
            connection.execute(workload.ddl(table));
            connection.load(table, empty -> {
                // A terminal counts up in place; a log gets each table's last line only.
                LongConsumer show = rows -> err.format(
                        Locale.ROOT, "%s  %-9s %,12d rows", main.console.interactive() ? "\r" : "", table, rows);
                MemoryTable full =
                        workload.load(empty, connection.threads(), main.console.interactive() ? show : rows -> {});
                show.accept(full.rowCount());
                err.println();
                return full;
            });
        }
        err.println("Gathering statistics");
        connection.execute("ANALYZE");
    }

    private void timeAll(Map<String, String> queries, Connection connection) throws IOException {
        TextTable table =
                new TextTable(main.console.out(), List.of("query", "rows", "planning ms", "run ms"), column -> true);
        for (Map.Entry<String, String> each : queries.entrySet()) {
            long start = System.nanoTime();
            try (Rows rows = (Rows) connection.execute(each.getValue())) {
                long count = rows.drain();
                double planning = rows.planningMillis();
                table.add(List.of(
                        "Q" + each.getKey(),
                        String.valueOf(count),
                        format(planning),
                        format(millisSince(start) - planning)));
            }
        }
        table.finish();
    }

    private void show(String sql, Connection connection) throws IOException {
        Writer out = main.console.out();
        StringWriter answer = new StringWriter();
        long start = System.nanoTime();
        try (Rows rows = (Rows) connection.execute(sql)) {
            main.format.print(rows, answer);
            double planning = rows.planningMillis();
            answer.write("\nPlanned in " + format(planning) + " ms and ran in " + format(millisSince(start) - planning)
                    + " ms.\n");
        }
        out.write(sql.strip() + "\n\n"
                + Explain.of(connection.prepare(sql).plan()).estimates().stripTrailing() + "\n\n" + answer);
        out.flush();
    }

    private static double millisSince(long startNanos) {
        return (System.nanoTime() - startNanos) / 1e6;
    }

    private static String format(double millis) {
        return String.format(Locale.ROOT, "%.1f", millis);
    }
}
