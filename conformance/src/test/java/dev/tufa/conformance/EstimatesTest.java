package dev.tufa.conformance;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThan;
import static org.hamcrest.Matchers.not;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Estimates as a user sees them in EXPLAIN, against the rows that the queries return. No key is declared. */
class EstimatesTest {
    private static final String SCHEMA = """
            CREATE TABLE users (id INT, rank INT, city INT, country INT, name TEXT);
            CREATE TABLE posts (id INT, author INT, day INT, price DECIMAL(9, 2), at TIMESTAMP);
            CREATE TABLE likes (fan INT, post INT);
            CREATE TABLE days (day INT, year INT);
            """;

    /** The cube of an even spread makes the users with low ids far more active than the rest. */
    private static final String DATA = """
            INSERT INTO users SELECT i, i / 200, i % 400, i % 400 / 20, 'user' || i FROM generate_series(0, 19999) g(i);
            INSERT INTO posts
            SELECT i, CASE WHEN i % 10 > 0 THEN 19999 * power(i * 7919 % 60000 / 60000e0, 3) END, 30000 + i % 1000,
                i % 5000 / 100.0, TIMESTAMP '2020-01-01' + i * INTERVAL '1 hour'
            FROM generate_series(0, 59999) g(i);
            INSERT INTO likes SELECT 19999 * power(i / 50000e0, 3), i * 31 % 60000 FROM generate_series(0, 49999) g(i);
            INSERT INTO days SELECT i, i / 250 FROM generate_series(0, 49999) g(i);
            """;

    private static Connection shared;

    @BeforeAll
    static void load() throws SQLException {
        shared = open(SCHEMA + DATA + "SET history = off");
    }

    @AfterAll
    static void close() throws SQLException {
        shared.close();
    }

    private static Connection open(String script) throws SQLException {
        Connection connection = DriverManager.getConnection("jdbc:tufa:");
        Connections.execute(connection, script);
        return connection;
    }

    private static String value(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            result.next();
            return result.getString(1);
        }
    }

    private static JsonNode plan(Connection connection, String sql) throws SQLException, IOException {
        return new ObjectMapper()
                .readTree(value(connection, "EXPLAIN (FORMAT JSON) " + sql))
                .path("plan");
    }

    private static double error(Connection estimating, Connection counting, String sql)
            throws SQLException, IOException {
        double estimate = plan(estimating, sql).path("rows").asDouble();
        double truth = Math.max(1, Double.parseDouble(value(counting, "SELECT count(*) FROM (" + sql + ") q")));
        return Math.max(estimate / truth, truth / estimate);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            histogram | 1 FROM posts WHERE author = 0
            histogram | 1 FROM posts WHERE author IS NULL
            histogram | 1 FROM posts WHERE (author > 10) IS NOT TRUE
            histogram | 1 FROM posts WHERE price BETWEEN 10 AND 12.345
            histogram | 1 FROM posts WHERE at < DATE '2020-03-01'
            histogram | 1 FROM users WHERE city NOT IN (1, 2, 3) AND city < 10
            histogram | 1 FROM users WHERE name >= 'user5'
            sample    | 1 FROM users WHERE city < 20 AND country = 0
            sample    | 1 FROM users WHERE city < 200 OR country < 10
            sample    | 1 FROM users WHERE name LIKE 'user1%'
            sample    | 1 FROM users WHERE length(name) = 8
            skew      | 1 FROM posts JOIN likes ON author = fan
            skew      | 1 FROM users u JOIN posts ON u.id = author WHERE rank = 0
            skew      | 1 FROM users u JOIN posts ON u.id = author WHERE rank > 50
            skew      | 1 FROM users u, posts p, likes WHERE u.id = author AND fan = u.id AND rank > 5
            skew      | 1 FROM users u, posts p, likes WHERE u.id = author AND post = p.id AND rank < 3
            skew      | 1 FROM users u LEFT JOIN posts ON u.id = author
            distinct counts | 1 FROM posts JOIN days USING (day) WHERE year = 121
            distinct counts | 1 FROM (SELECT day FROM posts UNION ALL SELECT day FROM posts WHERE id < 9000) p JOIN days USING (day) WHERE year = 121
            distinct counts | 1 FROM days WHERE year = (SELECT rank FROM users WHERE id = 7777)
            distinct counts | DISTINCT year FROM posts JOIN days USING (day)
            distinct counts | DISTINCT city, country FROM users
            distinct counts | DISTINCT extract(year FROM at) FROM posts
            distinct counts | 1 FROM days WHERE day IN (SELECT day FROM posts)
            distinct counts | 1 FROM users u WHERE NOT EXISTS (SELECT 1 FROM days WHERE day = u.id AND day < 5000)
            distinct counts | 1 FROM (SELECT rank() OVER (PARTITION BY city ORDER BY id) r FROM users) u WHERE r <= 2
            """)
    void anEstimateIsCloseAndSaysWhereItCameFrom(String source, String query) throws SQLException, IOException {
        assertThat(error(shared, shared, "SELECT " + query), lessThan(1.35));
        assertThat(plan(shared, "SELECT " + query).findValuesAsText("rows_from"), hasItem(source));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1 FROM users WHERE 100 / city > 3",
                "1 FROM users WHERE name::int > 3 AND city = 2",
                "DISTINCT name::int FROM users",
                "1 FROM users u JOIN posts ON u.id = author WHERE 1 / (rank - rank) = 1"
            })
    void noLookAtASampleRaisesAnError(String query) throws SQLException, IOException {
        assertThat(plan(shared, "SELECT " + query).path("rows").asDouble(), greaterThan(1.0));
    }

    @Test
    void aConditionThatCanFailThinsOutNoJoinBelowIt() throws SQLException, IOException {
        JsonNode plan = plan(shared, """
                SELECT p.id FROM users u, users v, posts p
                WHERE u.id = v.id AND v.id = p.id AND 100 / (u.city + u.rank) > 20""");
        List<JsonNode> joins = joins(plan).toList();
        assertThat(joins.size(), is(2));
        joins.forEach(join -> assertThat(join.path("rows").asDouble(), greaterThan(10_000.0)));
    }

    private static Stream<JsonNode> joins(JsonNode node) {
        Stream<JsonNode> below = Streams.stream(node.path("inputs")).flatMap(EstimatesTest::joins);
        return node.path("op").asText().endsWith("Join") ? Stream.concat(Stream.of(node), below) : below;
    }

    @Test
    void aPatternThatIsAParameterFiltersItsScan() throws SQLException {
        try (PreparedStatement explain = shared.prepareStatement(
                "EXPLAIN SELECT p.id FROM users u, posts p WHERE u.id = author AND name LIKE ?")) {
            explain.setString(1, "user1%");
            StringBuilder text = new StringBuilder();
            for (ResultSet lines = explain.executeQuery(); lines.next(); ) {
                text.append(lines.getString(1));
            }
            assertThat(text.toString(), containsString("Scan users where name LIKE ?1"));
        }
    }

    @Test
    void importedStatisticsPlanTablesThatHoldNoRows(@TempDir Path folder) throws SQLException, IOException {
        Path file = folder.resolve("statistics.json");
        Connections.execute(shared, "EXPORT STATISTICS TO '" + file + "' WITH SAMPLES");
        try (Connection empty = open(SCHEMA + "IMPORT STATISTICS FROM '" + file + "'")) {
            assertThat(error(empty, shared, "SELECT 1 FROM users WHERE city < 20 AND country = 0"), lessThan(1.2));
            assertThat(error(empty, shared, "SELECT 1 FROM posts JOIN likes ON author = fan"), lessThan(1.2));
            assertThat(value(empty, "SELECT count(*) FROM posts JOIN likes ON author = fan"), is("0"));
            Connections.execute(empty, "ANALYZE");
            assertThat(plan(empty, "SELECT 1 FROM users").path("rows").asDouble(), is(1.0));
        }
    }

    /** No statistics see into a product, so a third of the groups are guessed to pass, where one does. */
    private static final String MISJUDGED = """
            SELECT max(p.price + l.fan)
            FROM (SELECT city FROM users GROUP BY city HAVING max(id * rank) > 1979900) s
            JOIN posts p ON p.day - 30000 = s.city JOIN likes l ON l.post = p.id AND l.fan < 50""";

    @Test
    void aMisjudgedQueryGetsABetterPlanOnItsSecondRunUntilTheDataChanges() throws SQLException, IOException {
        try (Connection connection = open(SCHEMA + DATA)) {
            JsonNode first = analyzed(connection, MISJUDGED);
            JsonNode second = analyzed(connection, MISJUDGED);
            assertThat(first.findValuesAsText("rows_from"), not(hasItem("history")));
            assertThat(second.findValuesAsText("rows_from"), hasItem("history"));
            assertThat(joinedRows(second), lessThan(joinedRows(first) / 5));

            String sharing = "SELECT 1 FROM users other GROUP BY city HAVING max(rank * id) > 1979900";
            assertThat(plan(connection, sharing).path("rows").asDouble(), is(1.0));
            Connections.execute(connection, "INSERT INTO users (id) VALUES (-1)");
            assertThat(plan(connection, sharing).findValuesAsText("rows_from"), not(hasItem("history")));
        }
    }

    @Test
    void theLatestRowsAreFoundBeforeStatisticsAreRefreshed() throws SQLException, IOException {
        try (Connection connection = open("""
                SET history = off;
                CREATE TABLE log AS SELECT i AS id, i / 200 AS day FROM generate_series(0, 19999) g(i);
                ANALYZE;
                INSERT INTO log SELECT i, i / 200 FROM generate_series(20000, 20999) g(i)""")) {
            assertThat(error(connection, connection, "SELECT 1 FROM log WHERE id >= 20500"), lessThan(1.35));
            assertThat(error(connection, connection, "SELECT 1 FROM log WHERE day = 103"), lessThan(1.35));
        }
    }

    @Test
    void aCountThatALimitCutShortIsNotLearnt() throws SQLException, IOException {
        try (Connection connection = open(SCHEMA + DATA)) {
            String most = "SELECT 1 FROM posts a JOIN likes ON author = fan";
            analyzed(connection, most + " LIMIT 1");
            assertThat(plan(connection, most).findValuesAsText("rows_from"), not(hasItem("history")));
        }
    }

    private static JsonNode analyzed(Connection connection, String sql) throws SQLException, IOException {
        return new ObjectMapper()
                .readTree(value(connection, "EXPLAIN (FORMAT JSON, ANALYZE) " + sql))
                .path("plan");
    }

    /** The rows that come out of joins. */
    private static long joinedRows(JsonNode node) {
        boolean join = node.path("op").asText().endsWith("Join");
        long rows = join ? node.path("actual_rows").asLong() : 0;
        for (JsonNode input : node.path("inputs")) {
            rows += joinedRows(input);
        }
        return rows;
    }
}
