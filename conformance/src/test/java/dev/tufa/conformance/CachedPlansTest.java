package dev.tufa.conformance;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements that differ only a little, over data that keeps changing, answer the same with the plan cache as without. */
class CachedPlansTest {
    private static final int ROUNDS = 14;

    /** Each {@code {a|b}} stands for one of its alternatives. */
    private static final Pattern CHOICE = Pattern.compile("\\{([^}]*)}");

    private static final String TABLE = """
            CREATE TABLE t AS SELECT g AS id, NULLIF(g % 7, 6) AS n, CAST(g / 4.0 AS DECIMAL(9, 2)) AS d,
                CAST(g AS DOUBLE PRECISION) / 8 AS f, 'v' || g % 5 AS s, CAST('c' || g % 3 AS CHAR(4)) AS c,
                DATE '2020-01-01' + g AS day, TIMESTAMPTZ '2020-01-01 00:00+00' + g * INTERVAL '1 hour' AS at, g % 2 = 0 AS b
            FROM generate_series(1, 60) g""";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id FROM t WHERE n {=|<|<>} {0|1|2|9|NULL|3000000000|2.5}",
                "SELECT id FROM t WHERE n >= {1|3|5} AND n <= {1|3|5} AND id > {1|3|5}",
                "SELECT id FROM t WHERE d < {2.25|3.50|2.251|100} AND f >= {0.5|1|'NaN'|'-0'}",
                "SELECT id FROM t WHERE s = {'v1'|'v2'|'v'|''} AND c <> {'c1'|'c2  '|'c0'}",
                "SELECT id FROM t WHERE day < DATE '2020-0{1|2}-10' + INTERVAL '{1|5} days' AND b = {true|false}",
                "SET timezone = '{UTC|Asia/Tokyo}'; SELECT id FROM t WHERE at < '2020-01-0{1|2} 12:00'",
                "SELECT 10 / n FROM t WHERE n > {0|1|2|-1}",
                "SELECT id FROM t WHERE n <> {0|1} AND id > 10 / {0|1|2}",
                "SELECT a.id + 2147483000 FROM t a JOIN t z ON a.n = z.id WHERE a.id + 2147483000 > 2147483{010|020}",
                "SELECT k, id FROM (SELECT 1 AS k, id FROM t UNION ALL SELECT 2, n FROM t) u WHERE k = {1|2|3} AND id < {2|3|4}",
                "WITH w AS (SELECT n, count(*) AS k FROM t WHERE id > {5|6|7} GROUP BY n) SELECT * FROM w a, w z WHERE a.n = {1|2} AND z.n = {1|2}",
                "SELECT id FROM t a WHERE id < 9 AND {|NOT} EXISTS (SELECT 1 FROM t WHERE n = a.id AND id > {10|58|59})",
                "SELECT id FROM t WHERE id {<|>} {ALL|ANY} (SELECT n FROM t WHERE id < {3|4|9})",
                "SELECT n FROM t GROUP BY n HAVING count(*) > {7|8|9|10}",
                "SELECT id FROM t ORDER BY n {ASC|DESC} NULLS {FIRST|LAST}, id LIMIT {2|3}",
                "SELECT percentile_disc(0.25) WITHIN GROUP (ORDER BY id {ASC|DESC}), array_agg(id ORDER BY id {ASC|DESC}) FROM t",
                "SELECT sum(id) OVER (ORDER BY id {ROWS|RANGE|GROUPS} {1|2} PRECEDING {|EXCLUDE CURRENT ROW}) FROM t WHERE n = 1",
                "SELECT sum(id) OVER (ORDER BY n NULLS {FIRST|LAST} {ROWS UNBOUNDED PRECEDING EXCLUDE TIES|GROUPS 1 PRECEDING|RANGE 1 PRECEDING}) FROM t WHERE id IN (1, 3, 6)",
                "SELECT v FROM t, (VALUES ({1.0|1.00|2}), (3)) x (v) WHERE id = 1",
                "SELECT id * {1|2|3} + {0|1|2147483600}, d / {2|3|4.0}, n % {0|2|3|4} FROM t WHERE id < 9",
                "SELECT CASE WHEN n > {0|1|2} THEN {6|7} / (n - {0|1|2}) END, f * {1e0|2e0|1e308} FROM t",
                "SELECT id FROM t WHERE n IN ({1|2}, {2|3|4}, {4|5|NULL}) OR s LIKE {'v1'|'%2'|'v_'|'%'}",
                "SELECT id FROM t WHERE s NOT IN ({'v1'|'v2'}, {'v3'|'v4'}) AND n NOT IN ({0|1}, {2|3})",
                "SELECT a.id, z.id FROM t a LEFT JOIN t z ON z.id = a.n + {1|2|3} AND z.n <> {2|3|4}",
                "SELECT id % {2|3|4}, sum(n * {2|3|4}) FROM t GROUP BY 1 HAVING min(id) + {1|2} > 3",
                "SELECT id, (SELECT max(n) FROM t WHERE id = a.id + {1|2|3}), day + {1|2} FROM t a",
                "WITH RECURSIVE r (k) AS (SELECT 1 UNION ALL SELECT k + {1|2|3} FROM r WHERE k < {5|9}) SELECT k FROM r",
                "SELECT n FROM t {INTERSECT|EXCEPT} {|ALL} SELECT id FROM t WHERE id < {3|4}"
            })
    void answersDoNotDependOnTheCache(String template) throws SQLException {
        Random random = new Random(template.hashCode());
        try (Connection connection = DriverManager.getConnection("jdbc:tufa:")) {
            Connections.execute(connection, TABLE);
            for (int round = 1; round <= ROUNDS; round++) {
                String sql = CHOICE.matcher(template).replaceAll(choice -> {
                    String[] alternatives = choice.group(1).split("\\|", -1);
                    return alternatives[random.nextInt(alternatives.length)];
                });
                assertThat(sql, answer(connection, "on", sql), is(answer(connection, "off", sql)));
                if (round % 5 == 0) {
                    Connections.execute(connection, "INSERT INTO t (id, n) VALUES (" + round * 100 + ", 1)");
                }
            }
        }
    }

    /** The sorted rows of the last statement, or its data error. */
    private static List<String> answer(Connection connection, String cache, String statements) throws SQLException {
        int query = statements.lastIndexOf(';') + 1;
        Connections.execute(connection, statements.substring(0, query) + "SET plan_cache = " + cache);
        List<String> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(statements.substring(query))) {
            while (result.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getString(column));
                }
                rows.add(row.toString());
            }
        } catch (SQLException e) {
            if (!e.getSQLState().startsWith("22")) {
                throw e;
            }
            return List.of(e.getSQLState());
        }
        Collections.sort(rows);
        return rows;
    }
}
