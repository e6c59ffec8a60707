package dev.tufa.benchmarks.peer;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.nullValue;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** The judge must pass what only ties or doubles explain, and nothing else. */
class JudgeTest {
    private static final String ROWS = "SELECT * FROM (VALUES (1, 'a'), (1, 'b'), (2, 'c')) t(k, v)";

    /** Judges the rows of {@code claimed} as the answer to {@code sql}, where DuckDB gave those of {@code given}. */
    private static String check(String sql, String claimed, String given) throws SQLException {
        try (Connection tufa = DriverManager.getConnection("jdbc:tufa:");
                Connection peer = DriverManager.getConnection("jdbc:duckdb:")) {
            return new Judge(peer).check(sql, Answer.of(tufa, claimed), Answer.of(peer, given));
        }
    }

    @Test
    void allowsEitherOfTwoTiedRowsButNoOther() throws SQLException {
        String sql = ROWS + " ORDER BY k LIMIT 1";
        assertThat(check(sql, "VALUES (1, 'b')", "VALUES (1, 'a')"), nullValue());
        assertThat(check(sql, "VALUES (1, 'x')", "VALUES (1, 'a')"), containsString("row 1"));
        assertThat(check(sql, "VALUES (2, 'c')", "VALUES (1, 'a')"), containsString("row 1"));
    }

    @Test
    void mindsOrderOnlyWhereTheQueryAsksForIt() throws SQLException {
        assertThat(check(ROWS, ROWS + " ORDER BY v DESC", ROWS), nullValue());
        assertThat(check(ROWS + " ORDER BY k", ROWS + " ORDER BY v DESC", ROWS), containsString("row 1"));
    }

    @Test
    void toleratesOnlyTheLastDigitsOfFractions() throws SQLException {
        assertThat(check("SELECT 1", "SELECT 0.33333333", "SELECT 1 / 3.0"), nullValue());
        assertThat(check("SELECT 1", "SELECT 0.3333", "SELECT 1 / 3.0"), containsString("row 1"));
        assertThat(check("SELECT 1", "SELECT 100000001", "SELECT 100000000"), containsString("row 1"));
    }

    @Test
    void roundsHalvesAsDecimalsDo() throws SQLException {
        String sql = "SELECT round(23 / 40.0, 2)";
        assertThat(check(sql, "SELECT 0.58", sql), nullValue());
        assertThat(check(sql, "SELECT 0.59", sql), containsString("row 1"));
    }
}
