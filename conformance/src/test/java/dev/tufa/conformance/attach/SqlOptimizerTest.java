package dev.tufa.conformance.attach;

import static dev.tufa.conformance.Connections.execute;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tufa.adapters.jdbc.JdbcAddress;
import dev.tufa.adapters.jdbc.optimize.Advice;
import dev.tufa.adapters.jdbc.optimize.SqlOptimizer;
import dev.tufa.benchmarks.peer.Answer;
import dev.tufa.sql.Script;
import dev.tufa.sql.SqlText;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlOptimizerTest {
    private record Database(Connection connection, SqlOptimizer optimizer) {
        static Database of(String url, Connection connection) {
            return new Database(connection, new SqlOptimizer(new JdbcAddress(url, null, null, null)));
        }

        Advice advise(String sql) {
            return optimizer.advise(SqlText.of(sql), SqlOptimizer.LEAST_GAIN);
        }
    }

    private static final String TABLES = """
            CREATE TABLE author (id int PRIMARY KEY, name varchar(20), rate numeric(6, 2));
            INSERT INTO author SELECT i, 'n' || i % 3, i / 4.0 FROM generate_series(0, 9) n(i);
            CREATE TABLE post AS SELECT i AS id, (i % 10)::int AS author, (i % 7)::int AS score FROM generate_series(1, 4000) n(i);
            CREATE TABLE badge AS SELECT (i % 10)::int AS author FROM generate_series(1, 6000) n(i);
            CREATE VIEW recent AS SELECT * FROM post;
            """;

    private static Map<String, Database> databases;

    @BeforeAll
    static void load(@TempDir Path folder) throws IOException, SQLException {
        Connection postgres = SharedPostgres.server().newDatabase(SharedPostgres.ENGLISH);
        execute(postgres, TABLES + """
                CREATE TABLE parent (id int PRIMARY KEY); CREATE TABLE child () INHERITS (parent);
                CREATE TABLE partial (id int NOT NULL); CREATE UNIQUE INDEX ON partial (id) WHERE id > 1;
                INSERT INTO parent VALUES (1); INSERT INTO child VALUES (1); INSERT INTO partial VALUES (1), (1);
                CREATE TABLE word (w text COLLATE "en-x-icu"); ANALYZE""");
        String file = "jdbc:duckdb:" + folder.resolve("site.db");
        try (Connection duckDb = DriverManager.getConnection(file)) {
            execute(duckDb, TABLES + "CREATE TABLE word (w text COLLATE NOCASE)");
        }
        databases = Map.of(
                "postgresql", Database.of(SharedPostgres.server().url(postgres), postgres),
                "duckdb",
                        Database.of(
                                file,
                                DriverManager.getConnection(file + ";duckdb.read_only=true;jdbc_stream_results=true")));
    }

    @AfterAll
    static void close() throws SQLException {
        for (Database database : databases == null ? List.<Database>of() : databases.values()) {
            database.optimizer.close();
            database.connection.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "duckdb"})
    void aJoinThatMultipliesRowsIsCountedWithoutBeingBuilt(String host) throws SQLException {
        Database database = databases.get(host);
        String sql = """
                SELECT name, count(*), sum(score), avg(score), sum(rate) AS "Odd ""name", min(rate)
                FROM author a, post p, badge b WHERE p.author = a.id AND b.author = a.id GROUP BY name ORDER BY 1 DESC""";
        Advice advice = database.advise(sql);
        assertTrue(advice.rewritten(), advice.note());
        Answer expected = Answer.of(database.connection, sql);
        advice.before().forEach(setting -> execute(database.connection, setting));
        assertEquals(null, Answer.of(database.connection, advice.sql()).differenceFrom(expected));
        assertEquals(columns(database, sql), columns(database, advice.sql()));
        advice.after().forEach(setting -> execute(database.connection, setting));
    }

    @Test
    void aGainThatRestsOnAGuessOfWhatSpillsIsNotTrusted() throws IOException, SQLException {
        try (Connection postgres = SharedPostgres.server().newDatabase()) {
            execute(postgres, """
                    ALTER DATABASE %s SET work_mem = '64kB';
                    CREATE TABLE shop (id int PRIMARY KEY);
                    INSERT INTO shop SELECT generate_series(1, 3000);
                    CREATE TABLE sale AS SELECT i AS id, i %% 300 AS shop, md5(i::text) AS note
                    FROM generate_series(1, 30000) n(i);
                    ANALYZE""".formatted(postgres.getCatalog()));
            Database database = Database.of(SharedPostgres.server().url(postgres), postgres);
            try (SqlOptimizer closed = database.optimizer) {
                Advice advice = database.advise("""
                        SELECT shop.id, count(sale.id) FROM shop LEFT JOIN sale ON shop = shop.id AND note NOT LIKE '%abc%'
                        GROUP BY shop.id""");
                assertThat(advice.note(), containsString("no clear gain"));
            }
        }
    }

    private static List<String> columns(Database database, String sql) throws SQLException {
        try (Statement statement = database.connection.createStatement()) {
            ResultSetMetaData metadata = statement.executeQuery(sql).getMetaData();
            List<String> columns = new ArrayList<>();
            for (int i = 1; i <= metadata.getColumnCount(); i++) {
                columns.add(
                        metadata.getColumnLabel(i) + " " + metadata.getColumnTypeName(i) + metadata.getPrecision(i));
            }
            return columns;
        }
    }

    @Test
    void aCorrelatedAggregateIsUnnestedForPostgres() {
        Advice advice = databases
                .get("postgresql")
                .advise("SELECT id FROM post p WHERE score > (SELECT avg(score) FROM post WHERE author = p.author)");
        assertThat(advice.script(), containsString("SET join_collapse_limit = 1;"));
        assertThat(advice.sql(), containsString("GROUP BY"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            postgresql; SELECT score FROM post WHERE id = 1;                      no clear gain
            postgresql; SELECT id FROM author WHERE name > 'a' AND name < 'B';    collation
            postgresql; SELECT w FROM word;                                       column "w"
            postgresql; SELECT random() FROM post;                                volatile
            postgresql; SELECT * FROM recent;                                     not a stored table
            postgresql; SELECT pg_size_pretty(id::bigint) FROM post;              pg_size_pretty
            postgresql; SELECT to_jsonb(id) FROM post;                            JSON
            postgresql; DELETE FROM post;                                         only a query
            duckdb;     SELECT score / 2 FROM post;                               division of integers
            duckdb;     SELECT 1 FROM word WHERE w = 'a' AND w = 'A';             column "w"
            duckdb;     SELECT 1 FROM post WHERE (id, /* ( */ score) < (1, 2);    comparison of rows
            duckdb;     SELECT coalesce(id, 1) FROM post WHERE score IN (1, 2);   no clear gain
            """)
    void aQueryIsLeftAsItIsWithTheReason(String host, String sql, String reason) {
        Advice advice = databases.get(host).advise(sql);
        assertThat(advice.note(), containsString(reason));
        assertEquals("-- " + advice.note() + "\n" + sql + ";\n", advice.script());
    }

    @Test
    void onlyAnEnforcedKeyRemovesWork() {
        SqlOptimizer optimizer = databases.get("postgresql").optimizer;
        assertThat(
                optimizer
                        .advise(SqlText.of("SELECT DISTINCT id FROM author"), 0)
                        .sql(),
                not(containsString("GROUP")));
        for (String table : List.of("parent", "partial")) {
            assertThat(
                    optimizer
                            .advise(SqlText.of("SELECT DISTINCT id FROM " + table), 0)
                            .sql(),
                    containsString("GROUP"));
        }
    }

    @Test
    void nothingIsRewrittenAfterAStatementThatMayChangeItsMeaning() {
        List<Advice> advice = databases
                .get("postgresql")
                .optimizer
                .advise(Script.split("SELECT id FROM post; SET search_path = other; SELECT id FROM post"), 0);
        assertTrue(advice.get(0).rewritten());
        assertFalse(advice.get(2).rewritten());
    }
}
