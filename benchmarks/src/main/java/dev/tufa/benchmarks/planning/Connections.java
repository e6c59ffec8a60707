package dev.tufa.benchmarks.planning;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** Opens the engines that the planning suites compare. */
final class Connections {
    private Connections() {}

    /** An empty Tufa database that plans every statement afresh. */
    static Connection tufa() throws SQLException {
        Connection connection = DriverManager.getConnection("jdbc:tufa:");
        execute(connection, "SET plan_cache = off");
        execute(connection, "SET history = off");
        return connection;
    }

    static Connection duckDb() throws SQLException {
        return DriverManager.getConnection("jdbc:duckdb:");
    }

    static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
