package dev.tufa.benchmarks.planning;

import dev.tufa.benchmarks.OutsideData;
import dev.tufa.benchmarks.Report;
import dev.tufa.benchmarks.StackExchange;
import dev.tufa.benchmarks.StackExchange.Counted;
import dev.tufa.benchmarks.peer.Answer;
import dev.tufa.jdbc.PlanningTime;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Counts joins of up to a billion rows. Tufa's first pass pays for statistics, compilation and a cold JVM. */
@Command(name = "stackexchange", description = "Count joins of skewed, real data in Tufa and DuckDB.")
public final class StackExchangeSuite implements Callable<Integer> {
    @Option(names = "--passes", description = "Tufa's passes over the queries; the last gives warm times. Default: 10.")
    int passes = 10;

    @Option(names = "--no-peer", description = "Leave out DuckDB, whose one pass takes half a minute.")
    boolean noPeer;

    @Option(names = "--explain", description = "At the end, print EXPLAIN ANALYZE of each query.")
    boolean explain;

    private int wrongCounts;

    @Override
    public Integer call() throws IOException, SQLException {
        Optional<Path> folder = OutsideData.workload("stackexchange");
        if (folder.isEmpty()) {
            return 0;
        }
        StackExchange data = new StackExchange(folder.get());
        List<Counted> queries = data.queries("queries.tsv");
        List<List<String>> rows = new ArrayList<>();
        try (Connection tufa = Connections.tufa();
                Statement statement = tufa.createStatement()) {
            data.load(tufa);
            for (int pass = 1; pass <= passes; pass++) {
                List<Double> times = new ArrayList<>();
                List<Double> planning = new ArrayList<>();
                for (Counted query : queries) {
                    times.add(run(statement, query));
                    planning.add(statement.unwrap(PlanningTime.class).planningMillis());
                }
                if (pass == 1 || pass == passes) {
                    rows.add(summary("Tufa, pass " + pass, times));
                    rows.add(summary("  of which planning", planning));
                }
            }
            for (Counted query : explain ? queries : List.<Counted>of()) {
                System.out.println(query.sql());
                Answer.of(statement, "EXPLAIN ANALYZE " + query.sql())
                        .rows()
                        .forEach(row -> System.out.println(row.get(0)));
            }
        }
        if (!noPeer) {
            rows.add(summary("DuckDB", runPeer(data, queries)));
        }
        Report.print(List.of("milliseconds", "total", "median", "slowest"), rows);
        System.out.println(queries.size() + " queries, " + wrongCounts + " wrong counts.");
        return wrongCounts == 0 ? 0 : 1;
    }

    private List<Double> runPeer(StackExchange data, List<Counted> queries) throws IOException, SQLException {
        try (Connection peer = Connections.duckDb();
                Statement statement = peer.createStatement()) {
            data.load(peer);
            List<Double> times = new ArrayList<>();
            for (Counted query : queries) {
                times.add(run(statement, query));
            }
            return times;
        }
    }

    private double run(Statement statement, Counted query) throws SQLException {
        Answer answer = Answer.of(statement, query.sql());
        if (!(answer.rows().get(0).get(0) instanceof Number count) || count.longValue() != query.trueRows()) {
            wrongCounts++;
            System.out.println("Expected " + query.trueRows() + ", got " + answer.rows() + ": " + query.sql());
        }
        return answer.millis();
    }

    private static List<String> summary(String name, List<Double> times) {
        DoubleSummaryStatistics statistics =
                times.stream().mapToDouble(Double::doubleValue).summaryStatistics();
        return List.of(
                name,
                Report.number(statistics.getSum()),
                Report.number(Report.median(times)),
                Report.number(statistics.getMax()));
    }
}
