package dev.tufa.conformance.corpus;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.is;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tufa.benchmarks.peer.PostgresServer;
import dev.tufa.conformance.Connections;
import java.io.IOException;
import java.net.JarURLConnection;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.jar.JarEntry;
import net.hydromatic.sqllogictest.OptionsParser;
import net.hydromatic.sqllogictest.SltSqlStatement;
import net.hydromatic.sqllogictest.SltTestFile;
import net.hydromatic.sqllogictest.SqlTestQuery;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs SQLite's sqllogictest corpus, with the queries that it marks for PostgreSQL, under {@code -Psqllogictest}.
 *
 * <p>{@code -Dsample=200000} is the size of the sample from its {@code random} folder, an equal share from each file;
 * {@code -Dseed} picks it, and {@code -Dslice=2/10} runs a tenth of its files.
 */
@EnabledIfSystemProperty(named = "sqllogictest", matches = "true")
class CorpusTest {
    private static final int FAULTS_SHOWN = 20;

    private static PostgresServer postgres;
    private static Connection judge;

    @BeforeAll
    static void startPostgres() throws IOException, SQLException {
        assumeTrue(PostgresServer.programs().isPresent(), "PostgreSQL, which judges differences, is not installed");
        postgres = new PostgresServer(PostgresServer.programs().orElseThrow());
        judge = postgres.newDatabase();
    }

    @AfterAll
    static void stopPostgres() {
        if (postgres != null) {
            Connections.close(judge);
            postgres.close();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void selectFilePassesWhole(int number) throws IOException, SQLException {
        assumeTrue(System.getProperty("select", "12345").contains(String.valueOf(number)));
        Tally tally = new Tally();
        run("test/select" + number + ".test", Integer.MAX_VALUE, tally);
        report("select" + number, tally);
        assertThat(tally.verdicts(), contains(Tally.RIGHT));
    }

    @Test
    void randomSampleDiffersOnlyAsPostgresDoes() throws IOException, SQLException {
        List<String> files = randomFiles();
        int sample = Integer.getInteger("sample", 200_000);
        String[] slice = System.getProperty("slice", "1/1").split("/", -1);
        Tally tally = new Tally();
        int wanted = 0;
        for (int i = Integer.parseInt(slice[0]) - 1; i < files.size(); i += Integer.parseInt(slice[1])) {
            // A file that has too few queries for PostgreSQL passes the rest of its share on.
            wanted += (sample + i) / files.size();
            run(files.get(i), wanted - tally.total(), tally);
        }
        report("random", tally);
        assertThat(tally.total(), is(wanted));
    }

    private static List<String> randomFiles() throws IOException {
        JarURLConnection jar = (JarURLConnection)
                SltTestFile.class.getResource("/test/select1.test").openConnection();
        return jar.getJarFile().stream()
                .map(JarEntry::getName)
                .filter(name -> name.startsWith("test/random/") && name.endsWith(".test"))
                .sorted()
                .toList();
    }

    /** In these files the statements only set tables up, so that any choice of queries may follow them. */
    private static void run(String name, int limit, Tally tally) throws IOException, SQLException {
        SltTestFile file = new SltTestFile(name);
        file.parse(new OptionsParser(false, System.out, System.err).getOptions());
        List<SqlTestQuery> queries = new ArrayList<>();
        StringBuilder setup = new StringBuilder();
        for (Object operation : file.fileContents) {
            if (operation instanceof SqlTestQuery query) {
                queries.add(query);
            } else if (operation instanceof SltSqlStatement statement && !isIndex(statement)) {
                setup.append(statement.statement).append(";\n");
            }
        }
        Collections.shuffle(queries, new Random(Long.getLong("seed", 1) + name.hashCode()));
        try (Connection tufa = DriverManager.getConnection("jdbc:tufa:")) {
            Connections.execute(tufa, setup.toString());
            Connections.execute(judge, "DROP SCHEMA public CASCADE; CREATE SCHEMA public; " + setup);
            for (SqlTestQuery query : queries.subList(0, Math.min(limit, queries.size()))) {
                Outcome outcome = Outcome.of(tufa, query);
                if (outcome.matches(query.outputDescription)) {
                    tally.right();
                } else {
                    tally.differs(query.getQuery(), outcome, Outcome.of(judge, query));
                }
            }
        }
    }

    /** Tufa has no indexes, and one changes no answer. */
    private static boolean isIndex(SltSqlStatement statement) {
        return statement.statement.strip().startsWith("CREATE INDEX");
    }

    private static void report(String suite, Tally tally) {
        System.out.print(suite + System.lineSeparator() + tally);
        List<String> faults = tally.faults();
        assertThat(String.join("\n", faults.subList(0, Math.min(faults.size(), FAULTS_SHOWN))), faults.isEmpty());
    }
}
