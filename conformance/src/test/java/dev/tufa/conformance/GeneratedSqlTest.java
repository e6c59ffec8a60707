package dev.tufa.conformance;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.startsWith;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The sizes that programs write. The timeout is no measure of speed: it ends a run that has turned quadratic. */
class GeneratedSqlTest {
    private Connection connection;
    private Statement statement;

    @BeforeEach
    void createTheNumbersBelowAThousand() throws SQLException {
        connection = DriverManager.getConnection("jdbc:tufa:");
        statement = connection.createStatement();
        statement.execute(
                "CREATE TABLE t (a INT, s TEXT); INSERT INTO t SELECT i, 'v' || i FROM generate_series(0, 999) g(i); SET statement_timeout = '5min'");
    }

    @AfterEach
    void close() throws SQLException {
        connection.close();
    }

    @Test
    void inLists() throws SQLException {
        String evens = repeat(100_000, ", ", i -> String.valueOf(2 * i));
        assertThat(number("SELECT sum(a) FROM t WHERE a IN (" + evens + ")"), is(249_500L));
        assertThat(number("SELECT sum(a) FROM t WHERE a NOT IN (" + evens + ")"), is(250_000L));
        assertThat(number("SELECT count(*) FROM t WHERE a + 1 NOT IN (" + evens + ", NULL)"), is(0L));
        assertThat(
                number("SELECT count(*) FROM t WHERE s IN (" + repeat(100_000, ", ", i -> "'v" + 4 * i + "'") + ")"),
                is(250L));
    }

    @Test
    void inListOfParameters() throws SQLException {
        try (PreparedStatement query = connection.prepareStatement(
                "SELECT count(*) FROM t WHERE a IN (" + repeat(20_000, ", ", i -> "?") + ")")) {
            for (int i = 1; i <= 20_000; i++) {
                query.setInt(i, 10 * i);
            }
            assertThat(number(query.executeQuery()), is(99L));
        }
    }

    @Test
    void valuesRows() throws SQLException {
        String rows = repeat(100_000, ", ", i -> "(" + i + ", 'v" + i + "')");
        assertThat(number("SELECT count(*) FROM (VALUES " + rows + ") v(a, s) JOIN t USING (a, s)"), is(1_000L));
        assertThat(statement.executeUpdate("INSERT INTO t VALUES " + rows), is(100_000));
    }

    @Test
    void valuesRowsOfParameters() throws SQLException {
        try (PreparedStatement insert =
                connection.prepareStatement("INSERT INTO t VALUES " + repeat(20_000, ", ", i -> "(?, ?)"))) {
            for (int i = 0; i < 20_000; i++) {
                insert.setInt(2 * i + 1, 1);
                insert.setString(2 * i + 2, "new");
            }
            insert.executeUpdate();
        }
        assertThat(number("SELECT sum(a) FROM t WHERE s = 'new'"), is(20_000L));
    }

    @Test
    void orAndAndChains() throws SQLException {
        assertThat(number("SELECT count(*) FROM t WHERE " + repeat(5_000, " OR ", i -> "a = " + 2 * i)), is(500L));
        assertThat(number("SELECT count(*) FROM t WHERE " + repeat(5_000, " AND ", i -> "a <> " + 4 * i)), is(750L));
        assertThat(
                number("SELECT count(*) FROM t WHERE "
                        + repeat(5_000, " OR ", i -> "(a = " + i + " AND s = 'v" + i % 10 + "')")),
                is(10L));
        assertThat(
                number("SELECT count(*) FROM t x, t y WHERE x.a = y.a AND ("
                        + repeat(5_000, " OR ", i -> "(x.a = " + 2 * i + " AND y.s = 'v" + 2 * i % 10 + "')") + ")"),
                is(5L));
    }

    @Test
    void longCase() throws SQLException {
        assertThat(
                number("SELECT sum(CASE " + repeat(5_000, " ", i -> "WHEN a = " + i + " THEN " + i % 2)
                        + " END) FROM t"),
                is(500L));
    }

    @Test
    void unionBranches() throws SQLException {
        assertThat(
                number("SELECT sum(a) FROM (" + repeat(1_000, " UNION ALL ", i -> "SELECT a FROM t WHERE a = " + i)
                        + ") u"),
                is(499_500L));
        assertThat(
                number("SELECT count(*) FROM (" + repeat(1_000, " UNION ", i -> "SELECT a + " + i + " FROM t") + ") u"),
                is(1_999L));
    }

    @Test
    void wideRows() throws SQLException {
        statement.execute("CREATE TABLE w AS SELECT " + repeat(2_000, ", ", i -> "a + " + i + " AS c" + i) + " FROM t");
        try (ResultSet result =
                statement.executeQuery("SELECT " + repeat(2_000, ", ", i -> "max(c" + i + ")") + " FROM w")) {
            result.next();
            assertThat(result.getInt(2_000), is(2_998));
        }
        try (ResultSet result = statement.executeQuery("SELECT DISTINCT * FROM w JOIN t ON a = c5 ORDER BY c7 DESC")) {
            result.next();
            assertThat(result.getInt("c1999"), is(2_993));
        }
    }

    @Test
    void deepNesting() throws SQLException {
        assertThat(
                number("SELECT max(a) FROM " + nest(200, "(SELECT a + 1 AS a FROM ", "t", " WHERE a >= 0) x")),
                is(1_199L));
        assertThat(
                number("SELECT count(*) FROM t WHERE " + nest(200, "a IN (SELECT a FROM t WHERE ", "a < 7", ")")),
                is(7L));
        assertThat(number("SELECT " + nest(200, "(SELECT 1 + ", "0", ")")), is(200L));
        assertThat(number("SELECT max(" + nest(200, "coalesce(nullif(", "a", ", 0) + 1, 1)") + ") FROM t"), is(1_199L));
    }

    @Test
    void chainedCommonTablesEachUsedTwice() throws SQLException {
        String chain = repeat(
                30,
                ", ",
                i -> "c%d AS (SELECT x.a + 1 AS a FROM c%d x JOIN c%d y ON x.a = y.a)".formatted(i + 1, i, i));
        assertThat(number("WITH c0 AS (SELECT a FROM t), " + chain + " SELECT max(a) FROM c30"), is(1_029L));
    }

    @Test
    void refusesWhatIsPastTheLimitsAndCarriesOn() throws SQLException {
        for (String sql : List.of(
                "SELECT " + nest(1_000_000, "(", "1", ")"),
                "SELECT * FROM " + nest(100_000, "(SELECT * FROM ", "t", ") x"),
                "SELECT " + repeat(1_000_000, ", ", i -> "a") + " FROM t")) {
            assertThat(
                    assertThrows(SQLException.class, () -> statement.execute(sql))
                            .getSQLState(),
                    startsWith("54"));
        }
        assertThat(number("SELECT count(*) FROM t"), is(1_000L));
    }

    private static String repeat(int count, String separator, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
    }

    private static String nest(int depth, String open, String core, String close) {
        return open.repeat(depth) + core + close.repeat(depth);
    }

    private long number(String sql) throws SQLException {
        return number(statement.executeQuery(sql));
    }

    private static long number(ResultSet result) throws SQLException {
        assertThat(result.next(), is(true));
        return result.getLong(1);
    }
}
