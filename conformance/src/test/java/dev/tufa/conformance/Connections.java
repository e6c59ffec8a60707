package dev.tufa.conformance;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** JDBC calls for lambdas, which may not throw {@code SQLException}. */
public final class Connections {
    private Connections() {}

    public static void execute(Connection connection, String script) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(script);
        } catch (SQLException e) {
            throw new IllegalStateException("could not run " + script, e);
        }
    }

    public static void close(Connection connection) {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
