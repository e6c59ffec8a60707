package dev.tufa.benchmarks;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
import dev.tufa.benchmarks.StackExchange.Counted;
import dev.tufa.benchmarks.peer.PostgresServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.postgresql.PGConnection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Compares estimated and true sizes of joins in Tufa, PostgreSQL and DuckDB. The q-error of an estimate is the factor
 * by which it is off, either way. Each engine is asked to explain the join without its count, and runs nothing.
 */
@Command(name = "estimates", description = "Errors of estimated join sizes on skewed data.")
final class EstimatesSuite implements Callable<Integer> {
    private static final int GENERATED_QUERIES = 300;

    /** The first of these in an engine's JSON plan is the root's. */
    private static final Pattern ROWS =
            Pattern.compile("\"(?:rows|Plan Rows|Estimated Cardinality)\": ?\"?([0-9.eE+]+)");

    @Option(names = "--no-peer", description = "Leave out PostgreSQL and DuckDB.")
    boolean noPeer;

    @Option(names = "--worst", paramLabel = "N", description = "Also print Tufa's N worst estimates.")
    int worst;

    @Option(names = "--generated", description = "Use a generated music service in place of the Stack Exchange data.")
    boolean generated;

    private record Estimated(Counted query, double rows) {
        double ratio() {
            return Math.max(1, rows) / Math.max(1, (double) query.trueRows());
        }

        double error() {
            return Math.max(ratio(), 1 / ratio());
        }
    }

    @Override
    public Integer call() throws IOException, SQLException {
        Optional<Path> folder = generated
                ? Optional.of(Files.createTempDirectory("tufa-music"))
                : OutsideData.workload("stackexchange");
        if (folder.isEmpty()) {
            return 0;
        }
        StackExchange files = new StackExchange(folder.get());
        MusicService music = new MusicService();
        try (Connection tufa = DriverManager.getConnection("jdbc:tufa:")) {
            if (generated) {
                music.write(folder.get());
            }
            files.load(tufa);
            execute(tufa, "SET history = off; SET plan_cache = off");
            measure(files, tufa, generated ? counted(music, tufa) : files.queries("subplans.tsv"));
        } finally {
            if (generated) {
                MoreFiles.deleteRecursively(folder.get(), RecursiveDeleteOption.ALLOW_INSECURE);
            }
        }
        return 0;
    }

    /** Tufa counts the true rows, as the peers would build joins of billions of rows to do so. */
    private static List<Counted> counted(MusicService music, Connection tufa) throws SQLException {
        List<Counted> queries = new ArrayList<>();
        try (Statement statement = tufa.createStatement()) {
            for (String sql : Stream.generate(music::randomQuery)
                    .distinct()
                    .limit(GENERATED_QUERIES)
                    .toList()) {
                try (ResultSet count = statement.executeQuery(sql)) {
                    count.next();
                    queries.add(new Counted(count.getLong(1), sql));
                }
            }
        }
        return queries;
    }

    private void measure(StackExchange files, Connection tufa, List<Counted> queries) throws IOException, SQLException {
        List<Estimated> estimates = estimate(tufa, queries);
        estimates.stream()
                .sorted(Comparator.comparingDouble(Estimated::error).reversed())
                .limit(worst)
                .forEach(one -> System.out.printf(
                        Locale.ROOT,
                        "%.0f for %d: %s%n",
                        one.rows(),
                        one.query().trueRows(),
                        one.query().sql()));
        List<List<String>> table = new ArrayList<>(List.of(summary(tufa, estimates)));
        if (!noPeer) {
            try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:")) {
                files.load(duckdb);
                execute(duckdb, "ANALYZE");
                table.add(summary(duckdb, estimate(duckdb, queries)));
            }
            Optional<Path> programs = PostgresServer.programs();
            if (programs.isEmpty()) {
                System.out.println("Skipped PostgreSQL: it is not installed.");
            } else {
                try (PostgresServer server = new PostgresServer(programs.get());
                        Connection postgres = server.newDatabase()) {
                    loadPostgres(files.folder(), postgres);
                    table.add(summary(postgres, estimate(postgres, queries)));
                }
            }
        }
        Report.print(List.of("engine", "joins", "median", "p95", "max", "over 10x too low"), table);
    }

    private static void loadPostgres(Path folder, Connection postgres) throws IOException, SQLException {
        for (String definition : Files.readAllLines(folder.resolve("schema.sql"))) {
            String table = definition.split(" ", -1)[2];
            execute(postgres, definition);
            try (InputStream csv = new GZIPInputStream(Files.newInputStream(folder.resolve(table + ".csv.gz")))) {
                postgres.unwrap(PGConnection.class)
                        .getCopyAPI()
                        .copyIn("COPY " + table + " FROM STDIN (FORMAT csv, HEADER true)", csv);
            }
        }
        execute(postgres, "ANALYZE");
    }

    private static List<Estimated> estimate(Connection connection, List<Counted> queries) throws SQLException {
        List<Estimated> estimates = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            for (Counted query : queries) {
                try (ResultSet plan = statement.executeQuery(
                        "EXPLAIN (FORMAT JSON) " + query.sql().replace("COUNT(*)", "1"))) {
                    plan.next();
                    Matcher rows =
                            ROWS.matcher(plan.getString(plan.getMetaData().getColumnCount()));
                    if (!rows.find()) {
                        throw new SQLException("no estimate in the plan of " + query.sql());
                    }
                    estimates.add(new Estimated(query, Double.parseDouble(rows.group(1))));
                }
            }
        }
        return estimates;
    }

    private static List<String> summary(Connection engine, List<Estimated> estimates) throws SQLException {
        List<Double> errors = estimates.stream().map(Estimated::error).toList();
        return List.of(
                engine.getMetaData().getDatabaseProductName() + " "
                        + engine.getMetaData().getDatabaseProductVersion().split(" ", -1)[0],
                String.valueOf(errors.size()),
                Report.number(Report.median(errors)),
                Report.number(Quantiles.percentiles().index(95).compute(errors)),
                Report.number(Collections.max(errors)),
                String.valueOf(
                        estimates.stream().filter(one -> one.ratio() < 0.1).count()));
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
