package dev.tufa.benchmarks.planning;

import dev.tufa.benchmarks.Report;
import dev.tufa.benchmarks.peer.Answer;
import dev.tufa.benchmarks.peer.PostgresServer;
import dev.tufa.rules.join.search.SearchOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times EXPLAIN of generated joins through JDBC, from sending the text to having read the plan. */
@Command(name = "large-joins", description = "Plan joins of up to 1,000 tables, beside DuckDB and PostgreSQL.")
public final class LargeJoinsSuite implements Callable<Integer> {
    private static final int MOST_TABLES = 1000;
    private static final int DUCKDB_TABLES = 100;
    private static final int POSTGRES_TABLES = 300;
    private static final int WARM_UP_QUERIES = 40;
    private static final long RAISED_BUDGET = 10_000_000;

    @Option(names = "--repetitions", description = "Queries of each kind, each from its own seed. Default: 3.")
    int repetitions = 3;

    @Option(names = "--no-peer", description = "Leave out DuckDB and PostgreSQL.")
    boolean noPeer;

    private final List<List<String>> rows = new ArrayList<>();

    @Override
    public Integer call() throws IOException, SQLException {
        boolean exact;
        try (Connection tufa = Connections.tufa()) {
            createTables(tufa, MOST_TABLES);
            for (int seed = 1; seed <= WARM_UP_QUERIES; seed++) {
                Answer.of(tufa, "EXPLAIN " + Shape.TREE.query(DUCKDB_TABLES, seed % 2 == 0, -seed));
            }
            measure("Tufa", tufa, Shape.TREE, DUCKDB_TABLES, false);
            measure("Tufa", tufa, Shape.TREE, POSTGRES_TABLES, false);
            measure("Tufa", tufa, Shape.TREE, MOST_TABLES, false);
            measure("Tufa", tufa, Shape.TREE, MOST_TABLES, true);
            measure("Tufa", tufa, Shape.CHAIN, MOST_TABLES, true);
            measure("Tufa", tufa, Shape.CLIQUE, MOST_TABLES, false);
            Connections.execute(tufa, "SET search_budget = " + RAISED_BUDGET);
            exact = List.of(
                            isExact(tufa, Shape.CHAIN, 110),
                            isExact(tufa, Shape.STAR, 18),
                            isExact(tufa, Shape.CLIQUE, 15))
                    .stream()
                    .allMatch(Boolean::booleanValue);
        }
        if (!noPeer) {
            measurePeers();
        }
        Report.print(List.of("planner", "shape", "tables", "syntax", "median ms"), rows);
        System.out.printf(
                Locale.ROOT, "The budget is %,d, or %,d where raised.%n", SearchOptions.DEFAULT_BUDGET, RAISED_BUDGET);
        return exact ? 0 : 1;
    }

    private void measurePeers() throws IOException, SQLException {
        try (Connection duckDb = Connections.duckDb()) {
            createTables(duckDb, DUCKDB_TABLES);
            measure("DuckDB", duckDb, Shape.TREE, DUCKDB_TABLES, false);
        }
        Optional<Path> programs = PostgresServer.programs();
        if (programs.isEmpty()) {
            System.out.println("Skipped PostgreSQL: it is not installed.");
            return;
        }
        try (PostgresServer server = new PostgresServer(programs.get());
                Connection postgres = server.newDatabase()) {
            createTables(postgres, POSTGRES_TABLES);
            String name = "PostgreSQL " + postgres.getMetaData().getDatabaseMajorVersion();
            measure(name, postgres, Shape.TREE, DUCKDB_TABLES, false);
            measure(name, postgres, Shape.TREE, POSTGRES_TABLES, false);
        }
    }

    private boolean isExact(Connection tufa, Shape shape, int tables) throws SQLException {
        String plan = String.valueOf(Answer.of(tufa, "EXPLAIN (FORMAT JSON) " + shape.query(tables, false, 0))
                .rows());
        boolean exact = plan.matches("(?s).*\"search\"\\s*:\\s*\"exact\".*");
        measure("Tufa, raised: " + (exact ? "exact" : "NOT EXACT"), tufa, shape, tables, false);
        return exact;
    }

    private void measure(String planner, Connection connection, Shape shape, int tables, boolean joinSyntax)
            throws SQLException {
        List<Double> times = new ArrayList<>();
        for (int seed = 0; seed < repetitions; seed++) {
            times.add(Answer.of(connection, "EXPLAIN " + shape.query(tables, joinSyntax, seed))
                    .millis());
        }
        rows.add(List.of(
                planner,
                shape.name().toLowerCase(Locale.ROOT),
                Integer.toString(tables),
                joinSyntax ? "JOIN" : "comma",
                Report.number(Report.median(times))));
    }

    private static void createTables(Connection connection, int count) throws SQLException {
        for (int table = 0; table < count; table++) {
            for (String statement : Shape.definition(table)) {
                Connections.execute(connection, statement);
            }
        }
        Connections.execute(connection, "ANALYZE");
    }
}
