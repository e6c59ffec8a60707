package dev.tufa.jdbc;

import static org.junit.jupiter.api.Assertions.assertThrows;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;

abstract class DriverTestBase {
    Connection connection;
    Statement statement;

    @BeforeEach
    void connect() throws SQLException {
        connection = DriverManager.getConnection("jdbc:tufa:");
        statement = connection.createStatement();
        statement.execute("CREATE TABLE item (id INT PRIMARY KEY, name VARCHAR(5) NOT NULL, price DECIMAL(6, 2))");
        statement.execute("INSERT INTO item VALUES (1, 'one', 1.5), (2, 'two', NULL), (3, 'three', 30)");
    }

    @AfterEach
    void disconnect() throws SQLException {
        connection.close();
    }

    List<String> column(String sql) throws SQLException {
        return column(statement.executeQuery(sql), 1);
    }

    static List<String> column(ResultSet result, int index) throws SQLException {
        List<String> values = new ArrayList<>();
        while (result.next()) {
            values.add(result.getString(index));
        }
        return values;
    }

    static String stateOf(Executable failing) {
        return assertThrows(SQLException.class, failing).getSQLState();
    }
}
