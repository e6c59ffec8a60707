package dev.tufa.server;

import dev.tufa.engine.Database;
import dev.tufa.spi.Policy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.function.BooleanSupplier;

/** A server of the test's own, on a free loopback port. */
public final class Served implements AutoCloseable {
    public static final String PASSWORD = "open sésame";
    public static final RemotePolicy NOTHING_OUTSIDE = new RemotePolicy(List.of(), null, false, false, false);

    public final Database database;
    public final Server server;

    public Served() {
        this(NOTHING_OUTSIDE, ServerOptions.onLoopback(0, PASSWORD));
    }

    public Served(Policy policy, ServerOptions options) {
        database = new Database(policy);
        server = new Server(database, options);
    }

    public String url() {
        return "jdbc:postgresql://127.0.0.1:" + server.port() + "/tufa";
    }

    public Connection connect(String... properties) throws SQLException {
        return DriverManager.getConnection(url() + "?" + String.join("&", properties), ServerOptions.USER, PASSWORD);
    }

    /** @param format protobuf or json */
    public Connection connectRemote(String format) throws SQLException {
        Properties login = new Properties();
        login.putAll(
                Map.of("authentication", "BASIC", "avatica_user", ServerOptions.USER, "avatica_password", PASSWORD));
        return DriverManager.getConnection(
                "jdbc:avatica:remote:url=http://127.0.0.1:" + server.port() + ";serialization=" + format, login);
    }

    /** Each row of the last result as its values with bars between them. */
    public static List<String> rows(Connection connection, String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            for (boolean query = statement.execute(sql);
                    query || statement.getUpdateCount() >= 0;
                    query = statement.getMoreResults()) {
                rows = query ? rows(statement.getResultSet()) : List.of();
            }
        }
        return rows;
    }

    public static List<String> rows(ResultSet result) throws SQLException {
        List<String> rows = new ArrayList<>();
        while (result.next()) {
            StringJoiner row = new StringJoiner("|");
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                row.add(result.getString(i));
            }
            rows.add(row.toString());
        }
        return rows;
    }

    /** The test's own time limit ends a wait that is in vain. */
    public static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(10);
        }
    }

    @Override
    public void close() {
        server.close();
        database.close();
    }
}
