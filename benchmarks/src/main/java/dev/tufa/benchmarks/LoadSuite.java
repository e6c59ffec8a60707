package dev.tufa.benchmarks;

import dev.tufa.adapters.tpc.TpchWorkload;
import dev.tufa.adapters.tpc.Workload;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "load", description = "COPY of TPC-H's CSV files into memory, against DuckDB.")
final class LoadSuite implements Callable<Integer> {
    private static final String TUFA = "jdbc:tufa:";
    private static final String DUCKDB = "jdbc:duckdb:";

    @Option(names = "--scale", description = "Default: 1.")
    double scale = 1;

    @Option(names = "--threads", description = "Default: 2.")
    int threads = 2;

    @Option(names = "--data", description = "Where generated data is kept. Default: target/data.")
    Path cache = Path.of("target", "data");

    private final List<List<String>> report = new ArrayList<>();

    @Override
    public Integer call() throws IOException, SQLException {
        Workload tpch = new TpchWorkload(scale);
        tpch.tables().forEach(table -> tpch.csv(table, cache));
        long rows = load("Tufa, first load, with keys", TUFA, tpch, true);
        boolean agree = load("Tufa, second load, with keys", TUFA, tpch, true) == rows;
        agree &= load("DuckDB, with keys", DUCKDB, tpch, true) == rows;
        agree &= load("DuckDB, without keys", DUCKDB, tpch, false) == rows;
        Report.print(List.of("Load", "Rows", "Seconds", "Heap MB"), report);
        return agree ? 0 : 1;
    }

    private long load(String label, String url, Workload workload, boolean keys) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute("SET threads = " + threads);
            for (String table : workload.tables()) {
                String ddl = workload.ddl(table);
                statement.execute(keys ? ddl : ddl.replaceFirst(", PRIMARY KEY \\([^)]*\\)", ""));
            }
            long rows = 0;
            long start = System.nanoTime();
            for (String table : workload.tables()) {
                String file = workload.csv(table, cache).toString().replace("'", "''");
                rows += statement.executeUpdate("COPY %s FROM '%s' (FORMAT csv, HEADER true)".formatted(table, file));
            }
            String seconds = Report.number((System.nanoTime() - start) / 1e9);
            report.add(List.of(label, String.valueOf(rows), seconds, url.equals(TUFA) ? heapInUse() : ""));
            return rows;
        }
    }

    private static String heapInUse() {
        System.gc();
        return String.valueOf(
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1_000_000);
    }
}
