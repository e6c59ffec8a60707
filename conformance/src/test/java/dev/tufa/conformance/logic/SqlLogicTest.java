package dev.tufa.conformance.logic;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.greaterThan;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tufa.benchmarks.peer.PostgresServer;
import dev.tufa.conformance.Connections;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import net.hydromatic.sqllogictest.Main;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs seeded samples of SQLite's sqllogictest corpus. {@code -DlogicQueries} is the most to take from one file, and
 * {@code -DlogicFiles} how many files of the {@code random} folder to take, after skipping {@code -DlogicSkip}.
 */
class SqlLogicTest {
    private static final int QUERIES_PER_FILE = Integer.getInteger("logicQueries", 50);
    private static final int FILES = Integer.getInteger("logicFiles", 4);
    private static final int SKIPPED_FILES = Integer.getInteger("logicSkip", 0);
    private static final long SEED = Long.getLong("seed", 0);
    private static final String AS_RECORDED = "as recorded";

    private final Map<String, Integer> counts = new TreeMap<>();
    private final List<String> faults = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(strings = {"select1", "select2", "select3", "select4"})
    void selectFilesGiveTheRecordedAnswers(String name) throws IOException, SQLException {
        LogicFile file = LogicFile.read("test/" + name + ".test");
        try (Connection tufa = load(DriverManager.getConnection("jdbc:tufa:"), file)) {
            for (LogicQuery query : sample(file.queries(), QUERIES_PER_FILE)) {
                Answer answer = Answer.of(query, tufa);
                record(answer.isRecorded(query) ? AS_RECORDED : null, query, answer);
            }
        }
        check(name);
    }

    /** SQLite's dialect is not PostgreSQL's, so PostgreSQL judges each answer that is not the recorded one. */
    @Test
    void randomFilesDifferFromTheRecordOnlyAsPostgresDoes() throws IOException, SQLException {
        Optional<Path> programs = PostgresServer.programs();
        assumeTrue(programs.isPresent(), "PostgreSQL is not installed");
        List<String> all = Main.getTestList().stream()
                .filter(name -> name.startsWith("test/random/"))
                .sorted()
                .toList();
        List<String> chosen = sample(all, SKIPPED_FILES + FILES);
        try (PostgresServer server = new PostgresServer(programs.get());
                Connection postgres = server.newDatabase()) {
            for (String name : chosen.subList(SKIPPED_FILES, chosen.size())) {
                Connections.execute(postgres, "DROP SCHEMA public CASCADE; CREATE SCHEMA public");
                LogicFile file = LogicFile.read(name);
                compare(file, load(postgres, file));
            }
        }
        check("random");
    }

    private void compare(LogicFile file, Connection postgres) throws SQLException {
        try (Connection tufa = load(DriverManager.getConnection("jdbc:tufa:"), file)) {
            for (LogicQuery query : sample(file.queries(), QUERIES_PER_FILE)) {
                Answer answer = Answer.of(query, tufa);
                if (answer.isRecorded(query)) {
                    record(AS_RECORDED, query, answer);
                } else {
                    Answer judged = Answer.of(query, postgres);
                    record(answer.agreement(judged), query, answer + ", but PostgreSQL gave " + judged);
                }
            }
        }
    }

    /** Either values or an error. */
    private record Answer(List<String> values, SQLException error) {
        static Answer of(LogicQuery query, Connection connection) {
            try {
                return new Answer(query.run(connection), null);
            } catch (SQLException e) {
                return new Answer(null, e);
            }
        }

        boolean isRecorded(LogicQuery query) {
            return values != null && query.isRecorded(values);
        }

        /** How this agrees with PostgreSQL's answer, or null if it does not. */
        String agreement(Answer postgres) {
            if (values != null) {
                return values.equals(postgres.values) ? "PostgreSQL's answer, not SQLite's" : null;
            }
            return postgres.error == null || error.getSQLState().startsWith("XX")
                    ? null
                    : "refused with " + error.getSQLState() + ", by PostgreSQL with " + postgres.error.getSQLState();
        }

        @Override
        public String toString() {
            return values != null ? values.toString() : error.getSQLState() + " " + error.getMessage();
        }
    }

    /** An outcome of null is a fault. */
    private void record(String outcome, LogicQuery query, Object detail) {
        counts.merge(outcome == null ? "faults" : outcome, 1, Integer::sum);
        if (outcome == null) {
            faults.add("\n" + query.sql() + "\n  gave " + detail);
        }
    }

    private void check(String suite) {
        System.out.println(suite + ": " + counts);
        assertThat(faults, empty());
        assertThat(counts.getOrDefault(AS_RECORDED, 0), greaterThan(0));
    }

    private static Connection load(Connection connection, LogicFile file) {
        file.statements().forEach(statement -> Connections.execute(connection, statement));
        return connection;
    }

    private static <T> List<T> sample(List<T> all, int count) {
        List<T> shuffled = new ArrayList<>(all);
        Collections.shuffle(shuffled, new Random(SEED));
        return shuffled.subList(0, Math.min(count, all.size()));
    }
}
