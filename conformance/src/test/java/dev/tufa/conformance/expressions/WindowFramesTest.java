package dev.tufa.conformance.expressions;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.nullValue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.Lists;
import dev.tufa.benchmarks.peer.Answer;
import dev.tufa.benchmarks.peer.PostgresServer;
import dev.tufa.conformance.Connections;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowFramesTest {
    private static final String TABLE = """
            CREATE TABLE t (id int, part int, i bigint, n numeric(8, 2), f float8, d date, span interval);
            INSERT INTO t SELECT x, nullif(x * x % 5, 4), nullif(x * 7 % 31, 3), nullif(x * 13 % 41, 5) * 0.25,
                nullif(x * 11 % 23, 2) * 0.5, date '2024-01-25' + nullif(x * 17 % 67, 1), (x % 19) * interval '5 hours'
            FROM generate_series(1, 300) x
            """;

    private static final String LARGER_THAN_MEMORY =
            "CREATE TABLE t (x int); INSERT INTO t SELECT generate_series(0, 299999); SET memory_limit = '4MB'";

    /** An order key, and offsets that RANGE takes for it. */
    private static final Map<String, List<String>> KEYS = new TreeMap<>(Map.of(
            "i", List.of("0", "2", "9223372036854775807"),
            "n", List.of("1", "0.3", "2.505"),
            "f", List.of("0.5", "3"),
            "d", List.of("'1 month'", "interval '36 hours'"),
            "span", List.of("'1 day'", "'5 hours'")));

    /** Calls whose value does not depend on the order of peers. */
    private static final String ANY_ORDER = "count(*) OVER w, count(i) FILTER (WHERE f > 3) OVER w, sum(n) OVER w,"
            + " avg(i) OVER w, sum(f) FILTER (WHERE i > 9) OVER w, min(d) OVER w, max(n) OVER w, stddev(i) OVER w,"
            + " sum(i * 300000000000000000) OVER w, rank() OVER w, dense_rank() OVER w, percent_rank() OVER w,"
            + " cume_dist() OVER w, avg(f) OVER w, min(f) OVER w";

    private static final String TOTAL_ORDER = ", first_value(i) OVER w, last_value(n) OVER w, nth_value(d, 3) OVER w,"
            + " string_agg(id::text, ',') OVER w, row_number() OVER w, ntile(7) OVER w, lag(i) OVER w,"
            + " lead(n, part, 1) OVER w, lag(f, -2) OVER w";

    @Test
    void randomFramesGivePostgresAnswers() throws IOException, SQLException {
        Random random = new Random(Long.getLong("seed", 1));
        assertPostgresAnswers(Stream.generate(() -> query(random))
                .limit(Integer.getInteger("queries", 60))
                .toList());
    }

    @Test
    void totalsOfWholePartitionsGivePostgresAnswers() throws IOException, SQLException {
        String totals =
                "count(*) OVER w, count(i) FILTER (WHERE f > 3) OVER w, sum(n) OVER w, avg(i) OVER w, sum(2) OVER w,"
                        + " sum(f) FILTER (WHERE i > 99) OVER w, avg(f) OVER w, min(d) OVER w, max(id::text) OVER w,"
                        + " sum(i * 300000000000000000) OVER w, (sum(span) OVER w)::text, stddev(f) OVER w, var_pop(n) OVER w";
        List<String> partitions = List.of(
                "",
                "PARTITION BY part",
                "PARTITION BY id",
                "PARTITION BY part::text, d > '2024-02-20'",
                "PARTITION BY CASE part WHEN 0 THEN 'NaN'::float8 WHEN 1 THEN (f - 5) * 0 END",
                "PARTITION BY CASE id % 2 WHEN 0 THEN interval '1 day' ELSE interval '24 hours' END",
                "PARTITION BY CASE id % 2 WHEN 0 THEN '1.0' ELSE '1.00' END::numeric, i * 3000000000000000000.0");
        List<String> frames = List.of(
                "",
                "RANGE CURRENT ROW",
                "ROWS CURRENT ROW",
                "ORDER BY i GROUPS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING",
                "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE CURRENT ROW");
        assertPostgresAnswers(Lists.cartesianProduct(partitions, frames).stream()
                .map(window ->
                        "SELECT id, %s FROM t WINDOW w AS (%s) ORDER BY id".formatted(totals, String.join(" ", window)))
                .toList());
    }

    private static void assertPostgresAnswers(List<String> queries) throws IOException, SQLException {
        assumeTrue(PostgresServer.programs().isPresent(), "PostgreSQL is not installed");
        try (PostgresServer server =
                        new PostgresServer(PostgresServer.programs().orElseThrow());
                Connection postgres = server.newDatabase();
                Connection tufa = DriverManager.getConnection("jdbc:tufa:")) {
            Connections.execute(postgres, TABLE);
            Connections.execute(tufa, TABLE);
            for (String sql : queries) {
                assertThat(sql, Answer.of(tufa, sql).differenceFrom(Answer.of(postgres, sql)), nullValue());
            }
        }
    }

    private static String query(Random random) {
        String unit = pick(random, List.of("ROWS", "RANGE", "GROUPS"));
        String key = pick(random, List.copyOf(KEYS.keySet()));
        List<String> offsets = unit.equals("RANGE") ? KEYS.get(key) : List.of("0", "1", "3", "70");
        int lower = random.nextInt(4);
        int upper = Math.max(lower, 1 + random.nextInt(4));
        boolean total = unit.equals("ROWS");
        return "SELECT id, %s FROM t WINDOW w AS (%s ORDER BY %s%s%s %s BETWEEN %s AND %s EXCLUDE %s) ORDER BY id"
                .formatted(
                        ANY_ORDER + (total ? TOTAL_ORDER : ""),
                        pick(random, List.of("", "PARTITION BY part")),
                        key,
                        pick(random, List.of("", " DESC", " NULLS FIRST", " DESC NULLS LAST")),
                        total ? ", id" : "",
                        unit,
                        bound(lower, pick(random, offsets)),
                        bound(upper, pick(random, offsets)),
                        pick(random, List.of("NO OTHERS", "NO OTHERS", "CURRENT ROW", "GROUP", "TIES")));
    }

    private static String bound(int place, String offset) {
        return List.of(
                        "UNBOUNDED PRECEDING",
                        offset + " PRECEDING",
                        "CURRENT ROW",
                        offset + " FOLLOWING",
                        "UNBOUNDED FOLLOWING")
                .get(place);
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @ParameterizedTest
    @CsvSource({"'', 300000", "PARTITION BY x % 2, 150000", "PARTITION BY x / 2, 2"})
    void totalsNeedNoRoomForAPartition(String window, int rows) throws SQLException {
        try (Connection tufa = DriverManager.getConnection("jdbc:tufa:")) {
            Connections.execute(tufa, LARGER_THAN_MEMORY);
            String sql = "SELECT count(*) FROM (SELECT x, count(*) OVER w AS n, max(x) OVER w AS m FROM t"
                    + " WINDOW w AS (%s)) s WHERE n = %d AND m - x BETWEEN 0 AND 2 * n - 2".formatted(window, rows);
            assertThat(((Number) Answer.of(tufa, sql).rows().get(0).get(0)).longValue(), is(300_000L));
        }
    }

    @Test
    void manyPartitionsSpillAndStayWhole() throws SQLException {
        try (Connection tufa = DriverManager.getConnection("jdbc:tufa:")) {
            Connections.execute(tufa, LARGER_THAN_MEMORY);
            String sql = "SELECT count(*) FROM (SELECT x, row_number() OVER w AS n, max(x) OVER w AS m FROM t"
                    + " WINDOW w AS (PARTITION BY x % 1000 ORDER BY x ROWS BETWEEN 99 PRECEDING AND 1 FOLLOWING)) s"
                    + " WHERE n = x / 1000 + 1 AND m = x + CASE WHEN n < 300 THEN 1000 ELSE 0 END";
            assertThat(((Number) Answer.of(tufa, sql).rows().get(0).get(0)).longValue(), is(300_000L));
        }
    }
}
