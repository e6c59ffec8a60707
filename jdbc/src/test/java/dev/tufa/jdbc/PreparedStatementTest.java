package dev.tufa.jdbc;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.is;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.math.BigDecimal;
import java.sql.BatchUpdateException;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PreparedStatementTest extends DriverTestBase {
    private static final LocalDateTime MOMENT = LocalDateTime.parse("2024-03-10T02:30:00.123456");

    @Test
    void everyTypeComesBackAsItWentIn() throws SQLException {
        Map<String, Object> values = new LinkedHashMap<>();
        values.put("BOOLEAN", true);
        values.put("SMALLINT", (short) -7);
        values.put("INTEGER", Integer.MIN_VALUE);
        values.put("BIGINT", Long.MAX_VALUE);
        values.put("REAL", 0.1f);
        values.put("DOUBLE PRECISION", Double.NaN);
        values.put("DECIMAL(38, 10)", new BigDecimal("1234567890123456789012345678.0123456789"));
        values.put("DECIMAL", new BigDecimal("0.000120"));
        values.put("TEXT", "it's 東京 😀");
        values.put("BYTEA", new byte[] {0, -1, 2});
        values.put("UUID", new UUID(1, -2));
        values.put("DATE", LocalDate.of(1500, 2, 28));
        values.put("TIME", MOMENT.toLocalTime());
        values.put("TIMESTAMP", MOMENT);
        values.put("TIMESTAMPTZ", MOMENT.atOffset(ZoneOffset.UTC));
        for (Map.Entry<String, Object> entry : values.entrySet()) {
            statement.execute("DROP TABLE IF EXISTS one; CREATE TABLE one (v " + entry.getKey() + ")");
            PreparedStatement insert = connection.prepareStatement("INSERT INTO one VALUES (?)");
            insert.setObject(1, entry.getValue());
            insert.executeUpdate();
            insert.setNull(1, Types.OTHER);
            insert.executeUpdate();
            ResultSet result = query("SELECT v, (SELECT count(*) FROM one) FROM one WHERE v = ?", entry.getValue());
            assertThat(entry.getKey(), result.getObject(1, entry.getValue().getClass()), is(entry.getValue()));
            assertThat(result.getInt(2), is(2));
        }
    }

    @Test
    void aParameterKeepsItsOwnTypeAndValue() throws SQLException {
        PreparedStatement query = connection.prepareStatement("SELECT count(*) FROM item WHERE id >= ?");
        for (Object[] pair : new Object[][] {
            {2, "2"}, {2.5, "1"}, {new BigDecimal("1.01"), "2"}, {1L << 32, "0"}, {"3", "1"}, {null, "0"}, {1, "3"}
        }) {
            query.setObject(1, pair[0]);
            assertThat(String.valueOf(pair[0]), column(query.executeQuery(), 1), contains(pair[1]));
        }
    }

    @Test
    void theJvmsZoneDoesNotMoveValues() throws SQLException {
        TimeZone before = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Kathmandu"));
        try {
            Timestamp timestamp = Timestamp.valueOf(MOMENT);
            ResultSet result = query(
                    "SELECT ?::timestamp, ?::timestamptz, ?::date", timestamp, timestamp, Date.valueOf("1500-02-28"));
            assertThat(result.getString(1), is("2024-03-10 02:30:00.123456"));
            assertThat(result.getTimestamp(1), is(timestamp));
            assertThat(result.getTimestamp(2), is(timestamp));
            assertThat(result.getString(3), is("1500-02-28"));
            assertThat(result.getDate(3).toString(), is("1500-02-28"));
            Calendar utc = Calendar.getInstance(TimeZone.getTimeZone("UTC"));
            assertThat(result.getTimestamp(1, utc).toInstant(), is(MOMENT.toInstant(ZoneOffset.UTC)));
        } finally {
            TimeZone.setDefault(before);
        }
    }

    @Test
    void bindsAndReadsArraysAndIntervals() throws SQLException {
        ResultSet result = query(
                "SELECT array_agg(name ORDER BY id), ?::interval FROM item WHERE id = ANY (?)",
                Duration.ofMinutes(90),
                connection.createArrayOf("integer", new Object[] {1, 3, null}));
        assertThat(result.getArray(1).getArray(), is(new String[] {"one", "three"}));
        assertThat(result.getObject(2), is("01:30:00"));
    }

    @Test
    void gettersConvertOrRefuseButNeverWrapAround() throws SQLException {
        ResultSet result = query("SELECT 4294967297, 2.75, NULL::int, 'x', DATE '2024-01-02'");
        assertThat(stateOf(() -> result.getInt(1)), is("22003"));
        assertThat(result.getLong(2), is(2L));
        assertThat(result.getInt(3), is(0));
        assertThat(result.wasNull(), is(true));
        assertThat(stateOf(() -> result.getDouble(4)), is("22P02"));
        assertThat(stateOf(() -> result.getLong(5)), is("42846"));
        assertThat(result.next(), is(false));
        assertThat(stateOf(() -> result.getString(1)), is("24000"));
    }

    @Test
    void textIsReadAsTheTypeThatAProgramNames() throws SQLException {
        PreparedStatement query = connection.prepareStatement("SELECT ? + 1, (?)[1], '2024-01-02'");
        query.setObject(1, "2024-02-28", Types.DATE);
        query.setArray(2, connection.createArrayOf("date", new Object[] {"2024-01-01"}));
        ResultSet result = query.executeQuery();
        result.next();
        assertThat(
                List.of(result.getObject(1), result.getObject(2), result.getDate(3))
                        .toString(),
                is("[2024-02-29, 2024-01-01, 2024-01-02]"));
        assertThat(stateOf(() -> result.getMetaData().getColumnName(4)), is("22023"));
        assertThat(stateOf(() -> query("SELECT ?", "half \ud800")), is("22021"));
    }

    @Test
    void seesLaterDataAndDefinitions() throws SQLException {
        PreparedStatement query = connection.prepareStatement("SELECT max(id) FROM item");
        assertThat(column(query.executeQuery(), 1), contains("3"));
        statement.execute("INSERT INTO item VALUES (9, 'nine', 9)");
        assertThat(column(query.executeQuery(), 1), contains("9"));
        statement.execute("DROP TABLE item; CREATE TABLE item AS SELECT 'text' AS id");
        assertThat(column(query.executeQuery(), 1), contains("text"));
    }

    @Test
    void aBatchIsAllOrNothing() throws SQLException {
        PreparedStatement insert =
                connection.prepareStatement("INSERT INTO item (price, id, name) VALUES (?, ? + 10, 'n')");
        for (int i = 0; i < 3000; i++) {
            insert.setObject(1, i % 3 == 0 ? null : i % 3 == 1 ? new BigDecimal("0.005") : (Object) 1);
            insert.setInt(2, i);
            insert.addBatch();
        }
        assertThat(IntStream.of(insert.executeBatch()).boxed().toList(), is(Collections.nCopies(3000, 1)));
        assertThat(column("SELECT sum(price) FROM item WHERE id >= 10"), contains("1010.00"));
        for (int id : new int[] {5000, 7}) {
            insert.setInt(2, id);
            insert.addBatch();
        }
        assertThat(
                assertThrows(BatchUpdateException.class, insert::executeBatch).getSQLState(), is("23505"));
        assertThat(column("SELECT count(*) FROM item"), contains("3003"));
    }

    @Test
    void describesColumnsAndParametersBeforeRunning() throws SQLException {
        PreparedStatement query =
                connection.prepareStatement("SELECT price AS p FROM item WHERE name = $2 AND id > $1");
        assertThat(query.getParameterMetaData().getParameterType(1), is(Types.INTEGER));
        assertThat(query.getParameterMetaData().getParameterType(2), is(Types.VARCHAR));
        ResultSetMetaData columns = query.getMetaData();
        assertThat(
                List.of(columns.getColumnLabel(1), columns.getPrecision(1), columns.getScale(1)), contains("p", 6, 2));
        assertThat(stateOf(query::executeQuery), is("22023"));
        assertThat(stateOf(() -> query.setInt(3, 0)), is("22023"));
        assertThat(stateOf(() -> connection.prepareStatement("SELECT FROM WHERE")), is("42601"));
    }

    private ResultSet query(String sql, Object... parameters) throws SQLException {
        PreparedStatement query = connection.prepareStatement(sql);
        for (int i = 0; i < parameters.length; i++) {
            query.setObject(i + 1, parameters[i]);
        }
        ResultSet result = query.executeQuery();
        assertThat(sql, result.next(), is(true));
        return result;
    }
}
