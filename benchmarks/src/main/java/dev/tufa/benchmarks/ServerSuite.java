package dev.tufa.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tufa.adapters.tpc.TpchWorkload;
import dev.tufa.benchmarks.peer.Answer;
import dev.tufa.benchmarks.peer.Judge;
import dev.tufa.benchmarks.peer.PostgresServer;
import dev.tufa.benchmarks.peer.TpcData;
import dev.tufa.benchmarks.sources.HostDatabase;
import dev.tufa.engine.Database;
import dev.tufa.server.Server;
import dev.tufa.server.ServerOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Tufa's server beside PostgreSQL's, both on loopback and driven by the same clients. */
@Command(name = "server", description = "Time pgbench, a large result and TPC-H on Tufa's server and on PostgreSQL.")
final class ServerSuite implements Callable<Integer> {
    private static final String ACCOUNTS = """
            CREATE TABLE account (id INTEGER PRIMARY KEY, balance DECIMAL(12,2), opened DATE, owner TEXT);
            INSERT INTO account SELECT n, n % 99991 * 0.01, DATE '2000-01-01' + n % 9000, 'owner ' || n
            FROM generate_series(1, 1000000) AS g(n);
            ANALYZE account""";
    private static final String POINT_READ =
            "\\set id random(1, 1000000)\nSELECT balance FROM account WHERE id = :id;\n";
    private static final String ALL_ROWS = "SELECT * FROM account";
    private static final int FETCHES = 9;
    private static final Pattern RATE = Pattern.compile("tps = ([\\d.]+)");

    @Option(names = "--parts", split = ",", description = "Default: point,fetch,tpch.")
    List<String> parts = List.of("point", "fetch", "tpch");

    @Option(names = "--seconds", description = "Of each pgbench run. Default: 5.")
    int seconds = 5;

    @Option(names = "--scale", description = "Of TPC-H. Default: 1.")
    double scale = 1;

    @Option(names = "--data", description = "Where generated data is kept. Default: target/data.")
    Path cache = Path.of("target", "data");

    private final List<List<String>> report = new ArrayList<>();
    private Path programs = Path.of("");

    private interface Measurement {
        double of(String url) throws IOException, SQLException;
    }

    @Override
    public Integer call() throws IOException, SQLException {
        programs = PostgresServer.programs().orElseThrow(() -> new IOException("PostgreSQL is not installed"));
        String password = UUID.randomUUID().toString();
        boolean right = true;
        try (Database database = new Database();
                Server server = new Server(database, ServerOptions.onLoopback(0, password));
                PostgresServer postgres = new PostgresServer(programs);
                Connection theirs = postgres.newDatabase()) {
            String ourUrl = "jdbc:postgresql://127.0.0.1:" + server.port() + "/tufa?user=tufa&password=" + password;
            try (Connection ours = DriverManager.getConnection(ourUrl)) {
                execute(ours, ACCOUNTS);
                execute(theirs, ACCOUNTS);
                execute(theirs, "VACUUM account");
                List<String> urls = List.of(ourUrl, postgres.url(theirs));
                for (int clients : parts.contains("point") ? List.of(1, 8) : List.<Integer>of()) {
                    compare(
                            "pgbench -M prepared -c " + clients + ", reads a second",
                            urls,
                            1,
                            url -> pgbench(url, clients));
                }
                if (parts.contains("fetch")) {
                    compare("a million rows through psql, ms", urls, FETCHES, this::psql);
                    compare("a million rows through pgjdbc, ms", urls, FETCHES, ServerSuite::pgjdbc);
                    right = Answer.of(ours, ALL_ROWS)
                                    .sorted()
                                    .differenceFrom(Answer.of(theirs, ALL_ROWS).sorted())
                            == null;
                }
                right &= !parts.contains("tpch") || tpch(ours, postgres);
            }
        }
        Report.print(List.of("work", "Tufa", "PostgreSQL", "ratio"), report);
        System.out.println(right ? "The answers are the same." : "FAILED: the answers differ.");
        return right ? 0 : 1;
    }

    /** Gives the median of some runs, after one to warm up. The servers take turns. */
    private void compare(String work, List<String> urls, int runs, Measurement measurement)
            throws IOException, SQLException {
        List<List<Double>> results = List.of(new ArrayList<>(), new ArrayList<>());
        for (int run = 0; run <= runs; run++) {
            for (int side = 0; side < urls.size(); side++) {
                // Else one side would pay for collecting the rows that the other fetched.
                System.gc();
                results.get(side).add(measurement.of(urls.get(side)));
            }
        }
        note(
                work,
                Report.median(results.get(0).subList(1, runs + 1)),
                Report.median(results.get(1).subList(1, runs + 1)));
    }

    private void note(String work, double ours, double theirs) {
        report.add(List.of(work, Report.number(ours), Report.number(theirs), Report.number(ours / theirs)));
    }

    private double pgbench(String url, int clients) throws IOException {
        String output = run(
                url, POINT_READ, "pgbench", "-n", "-M", "prepared", "-f", "-", "-T", "" + seconds, "-c", "" + clients);
        Matcher rate = RATE.matcher(output);
        if (!rate.find()) {
            throw new IOException("pgbench gave no rate: " + output);
        }
        return Double.parseDouble(rate.group(1));
    }

    private double psql(String url) throws IOException {
        long start = System.nanoTime();
        run(url, "", "psql", "-X", "-A", "-o", "/dev/null", "-c", ALL_ROWS);
        return (System.nanoTime() - start) / 1e6;
    }

    private static double pgjdbc(String url) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url)) {
            return Answer.of(connection, ALL_ROWS).millis();
        }
    }

    private String run(String url, String input, String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(programs.resolve(program).toString()));
        command.addAll(List.of(arguments));
        command.add(url.substring("jdbc:".length()));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (OutputStream in = process.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        }
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(program + " failed: " + output);
        }
        return output;
    }

    /** PostgreSQL gets the indexes and memory without which some queries take it hours. Each side's last pass counts. */
    private boolean tpch(Connection ours, PostgresServer postgres) throws IOException, SQLException {
        TpchWorkload workload = new TpchWorkload(scale);
        try (HostDatabase theirs = HostDatabase.postgres(postgres, workload, cache);
                Statement statement = ours.createStatement()) {
            new TpcData(workload, cache, 1).load(statement);
            execute(theirs.connection(), """
                    SET maintenance_work_mem = '1GB'; SET work_mem = '256MB';
                    CREATE INDEX ON lineitem (l_partkey, l_suppkey); CREATE INDEX ON orders (o_custkey)""");
            TpchSuite literals = new TpchSuite();
            int passes = 5;
            for (int pass = 1; pass < passes; pass++) {
                for (String sql : workload.queries().values()) {
                    Answer.of(ours, literals.vary(sql, pass));
                }
            }
            List<Double> ourTimes = new ArrayList<>();
            List<Double> theirTimes = new ArrayList<>();
            boolean right = true;
            for (Map.Entry<String, String> query : workload.queries().entrySet()) {
                Answer actual = Answer.of(ours, query.getValue());
                Answer expected = Answer.of(theirs.connection(), query.getValue());
                ourTimes.add(actual.millis());
                theirTimes.add(expected.millis());
                right &= new Judge(theirs.connection()).check(query.getValue(), actual, expected) == null;
            }
            note(
                    "TPC-H at scale " + scale + ", geometric mean, ms",
                    Report.geometricMean(ourTimes),
                    Report.geometricMean(theirTimes));
            note("TPC-H in total, ms", sum(ourTimes), sum(theirTimes));
            return right;
        }
    }

    private static double sum(List<Double> times) {
        return times.stream().mapToDouble(time -> time).sum();
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
