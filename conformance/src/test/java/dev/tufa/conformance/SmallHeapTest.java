package dev.tufa.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import dev.tufa.benchmarks.peer.Answer;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** In a JVM that dies of any OutOfMemoryError, work larger than the heap spills or is refused, and other work goes on. */
class SmallHeapTest {
    private static final String REFUSED = "53200";
    private static final String MANY =
            "(SELECT n, n || repeat('x', 200) AS s FROM generate_series(1, 600000) AS g(n)) AS t";
    private static final String LONG =
            "(SELECT n, repeat('x', 40000) || n AS s FROM generate_series(1, 4000) AS g(n)) AS t";

    private static Map<String, String> outcomes() {
        Map<String, String> outcomes = new LinkedHashMap<>();
        outcomes.put(
                "CREATE TABLE big AS SELECT n, n || repeat('x', 500) FROM generate_series(1, 400000) AS g(n)", REFUSED);
        outcomes.put("CREATE TABLE big AS SELECT * FROM " + LONG, REFUSED);
        outcomes.put("SELECT count(*) FROM (SELECT DISTINCT s FROM " + MANY + ") AS d", "600000");
        outcomes.put("SELECT n FROM " + MANY + " ORDER BY s OFFSET 599999", "9");
        outcomes.put("SELECT count(*) FROM " + MANY + " WHERE s IN (SELECT s FROM " + MANY + ")", "600000");
        outcomes.put("SELECT count(m) FROM (SELECT max(s) AS m FROM " + LONG + " GROUP BY n) AS d", "4000");
        outcomes.put("SELECT n FROM " + LONG + " ORDER BY s LIMIT 1 OFFSET 3999", "999");
        outcomes.put(
                "SELECT count(m) FROM (SELECT lag(s) OVER (PARTITION BY n / 2) AS m FROM " + MANY + ") AS w", "299999");
        outcomes.put("SELECT length(string_agg(s, ',')) FROM " + MANY, REFUSED);
        outcomes.put("SELECT cardinality(array_agg(n)) FROM generate_series(1, 20000000) AS g(n)", REFUSED);
        outcomes.put("SELECT length(repeat('x', 250000000 + n)) FROM generate_series(1, 1) AS g(n)", REFUSED);
        return outcomes;
    }

    public static void main(String[] arguments) throws SQLException {
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> other = CompletableFuture.runAsync(() -> keepQuerying(done));
        try (Connection tufa = DriverManager.getConnection("jdbc:tufa:")) {
            for (String sql : outcomes().keySet()) {
                System.out.println(outcome(tufa, sql));
            }
        }
        done.set(true);
        other.join();
    }

    private static void keepQuerying(AtomicBoolean done) {
        try (Connection tufa = DriverManager.getConnection("jdbc:tufa:")) {
            while (!done.get()) {
                assertThat(
                        outcome(tufa, "SELECT count(DISTINCT n % 700) FROM generate_series(1, 5000) AS g(n)"),
                        is("700"));
                Thread.sleep(5);
            }
        } catch (SQLException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String outcome(Connection tufa, String sql) {
        try {
            if (sql.startsWith("CREATE")) {
                try (Statement statement = tufa.createStatement()) {
                    return String.valueOf(statement.executeUpdate(sql));
                }
            }
            return ((BigDecimal) Answer.of(tufa, sql).rows().get(0).get(0)).toPlainString();
        } catch (SQLException e) {
            return e.getSQLState();
        }
    }

    @Test
    void nothingRunsTheHeapOut() throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx128m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SmallHeapTest.class.getName())
                .redirectErrorStream(true)
                .start();
        List<String> printed = new String(process.getInputStream().readAllBytes(), UTF_8)
                .lines()
                .filter(line -> !line.startsWith("SLF4J"))
                // From Java 24 on, the JVM warns that Avatica's protobuf uses Unsafe.
                .filter(line -> !line.matches("WARNING: .*Unsafe.*"))
                .toList();
        assertThat(printed, is(List.copyOf(outcomes().values())));
        assertThat(process.waitFor(), is(0));
    }
}
