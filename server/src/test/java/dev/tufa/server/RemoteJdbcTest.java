package dev.tufa.server;

import static dev.tufa.server.Served.rows;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.net.InetAddress;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.avatica.AvaticaClientRuntimeException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Drives the server with Avatica's remote driver. */
@Timeout(120)
class RemoteJdbcTest {
    @AutoClose
    private final Served served = new Served();

    /** The driver throws an unchecked exception from some calls. */
    private static String state(Executable failing) {
        Exception failure = assertThrows(Exception.class, failing);
        return failure instanceof AvaticaClientRuntimeException unchecked
                ? unchecked.getSqlState()
                : Objects.toString(((SQLException) failure).getSQLState(), failure.toString());
    }

    private static void run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static List<String> query(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return rows(statement.executeQuery(sql));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"protobuf", "json"})
    void carriesEveryTypeBothWays(String format) throws SQLException {
        try (Connection connection = served.connectRemote(format)) {
            run(connection, """
                    SET timezone = 'UTC';
                    CREATE TABLE t (a boolean, b smallint, c int, d bigint, e real, f float8, g decimal(38, 10),
                      h char(4), i text, j bytea, k date, l time, m timestamp, n uuid, o timestamptz, p interval)""");
            Object[] values = {
                true,
                -7,
                Integer.MIN_VALUE,
                Long.MAX_VALUE,
                1.1f,
                -2.5e-300,
                new BigDecimal("1234567890123456789012345678.0123456780"),
                "ab  ",
                "é'\"\n😀",
                new byte[] {0, -1, 7},
                Date.valueOf("1969-12-31"),
                Time.valueOf("23:59:58"),
                Timestamp.valueOf("1960-02-29 01:02:03.456"),
                "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
                "2024-01-02 03:04:05.123456+00",
                "1 year 2 days 00:00:00.000001"
            };
            PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?" + ", ?".repeat(15) + ")");
            for (boolean nulls : new boolean[] {false, true}) {
                for (int i = 0; i < values.length; i++) {
                    insert.setObject(i + 1, nulls ? null : values[i]);
                }
                assertEquals(1, insert.executeUpdate());
            }
            ResultSet result = connection.createStatement().executeQuery("SELECT * FROM t ORDER BY a");
            assertTrue(result.next());
            Object[] read = new Object[values.length];
            for (int i = 0; i < read.length; i++) {
                read[i] = result.getObject(i + 1);
            }
            read[1] = ((Number) read[1]).intValue();
            assertArrayEquals(values, read);
            assertEquals("1960-02-29 01:02:03.456", result.getString("m"));
            assertTrue(result.next());
            for (int i = 0; i < read.length; i++) {
                assertNull(result.getObject(i + 1));
            }
            assertEquals(List.of("null|x"), query(connection, "SELECT NULL, 'x'::bpchar"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"protobuf", "json"})
    void carriesArrays(String format) throws SQLException {
        try (Connection connection = served.connectRemote(format)) {
            PreparedStatement select = connection.prepareStatement(
                    "SELECT ?::int[], ?::text[], ARRAY[DATE '2020-02-29'], ARRAY[1.50], ARRAY[5::bigint], ARRAY[0.5::float8]");
            select.setArray(1, connection.createArrayOf("INTEGER", new Object[] {1, null, -3}));
            select.setArray(2, connection.createArrayOf("VARCHAR", new Object[] {"a,b", ""}));
            assertEquals(List.of("[1, null, -3]|[a,b, ]|[2020-02-29]|[1.50]|[5]|[0.5]"), rows(select.executeQuery()));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"protobuf", "json"})
    void keepsTransactionsAndBatchesWhole(String format) throws SQLException {
        try (Connection writer = served.connectRemote(format);
                Connection other = served.connect()) {
            run(writer, "CREATE TABLE t (k int PRIMARY KEY)");
            writer.setAutoCommit(false);
            run(writer, "INSERT INTO t VALUES (1)");
            assertEquals(List.of(), rows(other, "TABLE t"));
            writer.commit();
            run(writer, "INSERT INTO t VALUES (2)");
            writer.rollback();
            assertEquals("23505", state(() -> run(writer, "INSERT INTO t VALUES (1)")));
            assertEquals("25P02", state(writer::commit));
            writer.setAutoCommit(true);
            PreparedStatement insert = writer.prepareStatement("INSERT INTO t VALUES (?)");
            for (int key : new int[] {3, 4}) {
                insert.setInt(1, key);
                insert.addBatch();
            }
            assertArrayEquals(new int[] {1, 1}, insert.executeBatch());
            Statement batch = writer.createStatement();
            batch.addBatch("INSERT INTO t VALUES (5)");
            batch.addBatch("INSERT INTO t VALUES (4)");
            assertEquals("23505", state(batch::executeBatch));
            assertEquals(List.of("1", "3", "4"), rows(other, "SELECT k FROM t ORDER BY k"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"protobuf", "json"})
    void fetchesALargeResultInParts(String format) throws SQLException {
        try (Connection connection = served.connectRemote(format)) {
            Statement statement = connection.createStatement();
            statement.setFetchSize(20_000);
            ResultSet result = statement.executeQuery("SELECT i FROM generate_series(1, 200000) g(i) ORDER BY i");
            int count = 0;
            while (result.next()) {
                assertEquals(++count, result.getInt(1));
            }
            assertEquals(200_000, count);
            statement.setMaxRows(3);
            assertEquals(List.of("1", "2", "3"), rows(statement.executeQuery("SELECT generate_series(1, 1000)")));
            String failsLate = "SELECT 1 / (i - 9000) FROM generate_series(1, 9000) g(i)";
            assertEquals("22012", state(() -> query(connection, failsLate)));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"protobuf", "json"})
    void listsTheCatalog(String format) throws SQLException {
        try (Connection connection = served.connectRemote(format)) {
            run(connection, "CREATE SCHEMA s; CREATE TABLE s.t (k int NOT NULL)");
            DatabaseMetaData catalog = connection.getMetaData();
            assertTrue(rows(catalog.getTables(null, "s", "%", null)).get(0).contains("|s|t|TABLE"));
            assertTrue(rows(catalog.getColumns(null, "s", "t", "%")).get(0).contains("|k|4|integer"));
            assertFalse(rows(catalog.getTypeInfo()).isEmpty());
            assertEquals(Connection.TRANSACTION_REPEATABLE_READ, catalog.getDefaultTransactionIsolation());
            connection.setSchema("s");
            assertEquals(List.of("0"), query(connection, "SELECT count(*) FROM t"));
        }
    }

    @Test
    void obeysThePolicy() throws SQLException {
        try (Connection connection = served.connectRemote("protobuf")) {
            assertEquals("42501", state(() -> run(connection, "SELECT * FROM 'pom.csv'")));
            assertEquals("42501", state(() -> run(connection, "ATTACH 'jdbc:none:' AS a")));
            assertEquals("42601", state(() -> connection.prepareStatement("SELEC 1")));
        }
    }

    @Test
    void limitsConnectionsAndEndsIdleOnes() throws Exception {
        ServerOptions options =
                new ServerOptions(InetAddress.getLoopbackAddress(), 0, Served.PASSWORD, null, 1, Duration.ofSeconds(2));
        try (Served small = new Served(Served.NOTHING_OUTSIDE, options)) {
            small.database.connect().execute("CREATE TABLE t (k int); INSERT INTO t VALUES (1)");
            Connection idle = small.connectRemote("protobuf");
            run(idle, "BEGIN; INSERT INTO t VALUES (2)");
            assertEquals("53300", state(() -> small.connectRemote("protobuf")));
            Served.await(() -> {
                try (Connection next = small.connectRemote("protobuf")) {
                    assertEquals(List.of("1"), query(next, "TABLE t"));
                    return true;
                } catch (SQLException | AvaticaClientRuntimeException full) {
                    return false;
                }
            });
            assertEquals("08003", state(idle::commit));
        }
    }
}
