package dev.tufa.benchmarks;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.tufa.benchmarks.peer.TpcData;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Command;

/** Ordinary queries of many kinds, on tables that both engines fill from the same SQL. */
@Command(name = "wide", description = "Run everyday queries in Tufa and DuckDB, and compare times and answers.")
final class WideSuite extends RaceSuite {
    private static final int ROWS_AT_SCALE_ONE = 1_000_000;

    @Override
    Map<String, String> queries() throws IOException {
        Map<String, String> queries = new LinkedHashMap<>();
        for (String block : statements("wide-queries.sql")) {
            int nameEnd = block.indexOf('\n');
            queries.put(block.substring("-- ".length(), nameEnd), block.substring(nameEnd + 1));
        }
        return queries;
    }

    @Override
    Connection tufa() throws IOException, SQLException {
        return load(DriverManager.getConnection("jdbc:tufa:"), "");
    }

    @Override
    Connection duckDb() throws IOException, SQLException {
        return load(DriverManager.getConnection("jdbc:duckdb:"), TpcData.POSTGRES_RULES);
    }

    @Override
    String vary(String sql, int repetition) {
        return sql.replace("{round}", Integer.toString(repetition));
    }

    private Connection load(Connection connection, String settings) throws IOException, SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET threads = " + threads + ";" + settings);
            for (String sql : statements("wide-tables.sql")) {
                statement.execute(sql.replace("{rows}", Long.toString(Math.round(scale * ROWS_AT_SCALE_ONE))));
            }
        }
        return connection;
    }

    private static Iterable<String> statements(String resource) throws IOException {
        String text = Resources.toString(Resources.getResource(WideSuite.class, resource), StandardCharsets.UTF_8);
        return Splitter.on(";\n").trimResults().omitEmptyStrings().split(text);
    }
}
