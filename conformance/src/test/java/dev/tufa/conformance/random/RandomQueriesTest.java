package dev.tufa.conformance.random;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.greaterThan;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tufa.benchmarks.peer.PostgresServer;
import dev.tufa.conformance.random.Comparison.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Random queries, each run under one {@link Variant}. {@code -Dseed} is the first and {@code -Dqueries} how many. */
class RandomQueriesTest {
    private static final long FIRST_SEED = Long.getLong("seed", 0);
    private static final int QUERIES = Integer.getInteger("queries", 300);
    private static final int MOST_FAULTS = Integer.getInteger("faults", 5);

    @Test
    void answersAsPostgresDoes() throws IOException, SQLException {
        Optional<Path> programs = PostgresServer.programs();
        assumeTrue(programs.isPresent(), "PostgreSQL is not installed");
        try (PostgresServer server = new PostgresServer(programs.get());
                Connection postgres = server.newDatabase()) {
            compareWith(postgres, FIRST_SEED);
        }
    }

    @Test
    void answersAlikeUnderEverySetting() throws SQLException {
        try (Connection defaults = DriverManager.getConnection("jdbc:tufa:")) {
            compareWith(defaults, FIRST_SEED + QUERIES);
        }
    }

    private static void compareWith(Connection judge, long firstSeed) throws SQLException {
        Map<String, Integer> counts = new TreeMap<>();
        List<String> faults = new ArrayList<>();
        long seed = firstSeed;
        try (Connection tufa = DriverManager.getConnection("jdbc:tufa:")) {
            Comparison comparison = new Comparison(judge, tufa);
            for (; seed < firstSeed + QUERIES && faults.size() < MOST_FAULTS; seed++) {
                Trial trial = Trial.random(seed);
                Outcome outcome = comparison.run(trial);
                int seen = counts.merge(
                        outcome.isFault() ? outcome.kind() : (outcome.kind() + " " + outcome.detail()).strip(),
                        1,
                        Integer::sum);
                // One example tells an error's cause; every wrong answer may have its own.
                if (outcome.isFault() && (seen == 1 || outcome.kind().equals("wrong answer"))) {
                    Trial small =
                            trial.shrink(step -> comparison.run(step).kind().equals(outcome.kind()));
                    faults.add("seed " + seed);
                    System.out.println(
                            "seed " + seed + ": " + comparison.run(small).detail() + "\n" + small + "\n");
                }
            }
        }
        System.out.println("seeds " + firstSeed + " to " + (seed - 1) + ": " + counts);
        assertThat("faults, shrunk on standard output", faults, empty());
        assertThat("queries that gave rows", counts.getOrDefault(Outcome.SAME + " rows", 0), greaterThan(QUERIES / 2));
    }
}
