package dev.tufa.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Real, skewed data from a Stack Exchange site, with join queries and their true counts. */
public record StackExchange(Path folder) {
    /** A {@code SELECT COUNT(*)} and its answer. */
    public record Counted(long trueRows, String sql) {}

    /** Creates and fills the tables, in Tufa or in DuckDB. */
    public void load(Connection connection) throws IOException, SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String definition : Files.readAllLines(folder.resolve("schema.sql"))) {
                String table = definition.split(" ", -1)[2];
                String file = folder.resolve(table + ".csv.gz").toAbsolutePath().toString();
                statement.execute(definition);
                statement.execute(
                        "COPY %s FROM '%s' (FORMAT csv, HEADER true)".formatted(table, file.replace("'", "''")));
            }
        }
    }

    /** Reads a file with a header, and then a count and a query on each line. */
    public List<Counted> queries(String file) throws IOException {
        return Files.readAllLines(folder.resolve(file)).stream()
                .skip(1)
                .map(line -> line.split("\t", -1))
                .map(fields -> new Counted(Long.parseLong(fields[0]), fields[fields.length - 1]))
                .toList();
    }
}
