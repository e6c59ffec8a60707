package dev.tufa.conformance;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An expression that can fail stays behind what guards it. PostgreSQL promises less, and fails on these queries. */
class GuardsTest {
    private Connection connection;

    @BeforeEach
    void createTablesWithZeros() throws SQLException {
        connection = DriverManager.getConnection("jdbc:tufa:");
        Connections.execute(connection, """
                CREATE TABLE team (id INTEGER PRIMARY KEY, budget INTEGER);
                INSERT INTO team VALUES (1, 30), (2, 0), (3, NULL);
                CREATE TABLE player (id INTEGER PRIMARY KEY, team INTEGER, age INTEGER, goals INTEGER);
                INSERT INTO player VALUES (1, 1, 20, 10), (2, 2, 30, 5), (3, NULL, 27, 0)""");
    }

    @AfterEach
    void close() throws SQLException {
        connection.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2 | SELECT sum(p.id) FROM team t JOIN player p ON p.team = t.id WHERE p.age / p.goals > 5
            2 | SELECT sum(o.id) FROM team t, player p, player o WHERE p.team = t.id AND p.age / p.goals = o.id
            2 | SELECT sum(p.id) FROM team t LEFT JOIN player p ON t.budget <> 0 AND 60 / t.budget = p.id
            2 | SELECT sum(id) FROM player WHERE (goals > 0 AND age / goals > 5) OR (goals < 0 AND age / goals > 5)
            2 | SELECT sum(id) FROM player WHERE team IN (SELECT id FROM team) AND age / goals > 5
            8 | SELECT sum(r) FROM (SELECT age / goals AS r FROM player JOIN team t ON team = t.id) x WHERE r > 1
            6 | SELECT sum(CASE WHEN age > 100 THEN 1 / 0 ELSE id END) FROM player
            1 | SELECT sum(id) FROM team t WHERE EXISTS (SELECT 1 FROM player WHERE team = t.id AND age / goals = 2)
            """)
    void noRowWithAZeroReachesTheDivision(long expected, String sql) throws SQLException {
        assertThat(number(sql), is(expected));
    }

    @Test
    void aDivisionThatWasSafeIsGuardedAgainOnceItsColumnHoldsAZero() throws SQLException {
        String sql = "SELECT sum(p.id) FROM team t JOIN player p ON p.team = t.id WHERE 60 / p.age = 2";
        assertThat(number(sql), is(2L));
        Connections.execute(connection, "INSERT INTO player VALUES (4, 0, 0, 0)");
        assertThat(number(sql), is(2L));
    }

    private long number(String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            result.next();
            return result.getLong(1);
        }
    }
}
