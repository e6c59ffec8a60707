package dev.tufa.conformance;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Queries on Parquet files that another program, DuckDB, has written. */
class ParquetFilesTest {
    @TempDir
    Path folder;

    private Connection tufa;
    private Connection duckDb;

    @BeforeEach
    void connect() throws SQLException {
        tufa = DriverManager.getConnection("jdbc:tufa:");
        duckDb = DriverManager.getConnection("jdbc:duckdb:");
    }

    @AfterEach
    void close() throws SQLException {
        tufa.close();
        duckDb.close();
    }

    /** Returns the file's name as a SQL literal. */
    private String write(String name, String query, String options) throws SQLException {
        String file = "'" + folder.resolve(name) + "'";
        try (Statement statement = duckDb.createStatement()) {
            statement.execute("COPY (" + query + ") TO " + file + " (FORMAT parquet" + options + ")");
        }
        return file;
    }

    private static List<String> rows(Connection connection, String query) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            while (result.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(result.getString(i));
                }
                rows.add(row.toString());
            }
        }
        return rows;
    }

    private String failure(String query) {
        return assertThrows(SQLException.class, () -> rows(tufa, query)).getMessage();
    }

    @Test
    void readsEachType() throws SQLException {
        String file = write("types.parquet", """
                SELECT 4000000000::UINTEGER a, -1.5::DECIMAL(9,2) b, 123456789012345678901234.5::DECIMAL(38,1) c,
                    1.25::REAL d, 'é' e, DATE '1969-12-31' f, TIME '10:30:00.5' g,
                    '2024-02-01 10:30:00.25'::TIMESTAMP_MS h, '2024-02-01 10:30:00.123456789'::TIMESTAMP_NS i,
                    'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::UUID j, NULL::INTEGER k, true l
                """, "");
        assertThat(
                rows(tufa, "SELECT a, b, c, d, e, f::text, g::text, h::text, i::text, j, k FROM " + file + " WHERE l"),
                contains("4000000000|-1.50|123456789012345678901234.5|1.25|é|1969-12-31|10:30:00.5"
                        + "|2024-02-01 10:30:00.25|2024-02-01 10:30:00.123456"
                        + "|a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11|null"));
    }

    @Test
    void filtersAndJoinsAcrossFilesRowGroupsAndCodecs() throws SQLException {
        List<String> codecs = List.of("uncompressed", "snappy", "gzip", "zstd", "lz4_raw");
        for (int i = 0; i < codecs.size(); i++) {
            write(
                    i + ".parquet",
                    "SELECT n, nullif(n %% 7, 0) AS m, 'v' || n %% 50 AS few, 'text ' || n AS many FROM range(%s, %s) t(n)"
                            .formatted(i * 45_000, (i + 1) * 45_000),
                    ", ROW_GROUP_SIZE 40000, COMPRESSION " + codecs.get(i));
        }
        for (String template : List.of(
                "SELECT few, count(m), sum(n), max(many) FROM @ GROUP BY few ORDER BY few",
                "SELECT * FROM @ WHERE n BETWEEN 44998 AND 45001 OR n = 224999 ORDER BY n",
                "SELECT count(*) FROM @ WHERE n < 0",
                "SELECT count(*) FROM @ WHERE m IS NULL AND many LIKE '%99%'",
                "SELECT a.many FROM @ a JOIN @ b ON a.n = b.m WHERE b.n IN (8, 100000) ORDER BY 1")) {
            String query = template.replace("@", "'" + folder + "/*.parquet'");
            assertThat(template, rows(tufa, query), is(rows(duckDb, query)));
        }
    }

    @Test
    void refusesANestedColumnOnlyWhenItIsUsed() throws SQLException {
        String file = write("nested.parquet", "SELECT [1, 2] AS tags, 7 AS id", "");
        assertThat(rows(tufa, "SELECT id FROM " + file + " WHERE id > 0"), contains("7"));
        assertThat(failure("SELECT * FROM " + file), containsString("column \"tags\" of"));
    }

    @Test
    void seesAFileChangeAndNamesOneThatIsDamaged() throws SQLException, IOException {
        String query = "SELECT sum(n) FROM " + write("f.parquet", "SELECT 1 AS n", "");
        assertThat(rows(tufa, query), contains("1"));
        write("f.parquet", "SELECT 2 AS n UNION ALL SELECT 3", "");
        assertThat(rows(tufa, query), contains("5"));
        Path file = folder.resolve("f.parquet");
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 40));
        assertThat(failure(query), containsString("could not read its footer in Parquet file \"" + file));
    }
}
