package dev.tufa.conformance.text;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.tufa.benchmarks.peer.PostgresServer;
import dev.tufa.conformance.Connections;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs the {@code .slt} files under {@code src/test/resources/cases}, each in a database of its own.
 *
 * <p>{@code -Dcase=FILE} or {@code -Dcase=FILE:LINE} selects, {@code -Drewrite=true} stores the plans and answers
 * found, and {@code -Dengine=postgres} takes the answers from PostgreSQL.
 */
class TextCasesTest {
    private static final Path CASES = Path.of("src/test/resources/cases");
    private static final boolean REWRITE = Boolean.getBoolean("rewrite");
    private static final String[] SELECTION = System.getProperty("case", "").split(":", -1);

    private static PostgresServer postgres;

    @BeforeAll
    static void startPostgresIfAsked() throws IOException {
        if ("postgres".equals(System.getProperty("engine"))) {
            postgres = new PostgresServer(PostgresServer.programs().orElseThrow());
        }
    }

    @AfterAll
    static void stopPostgres() {
        if (postgres != null) {
            postgres.close();
        }
    }

    @TestFactory
    Stream<DynamicNode> cases() throws IOException {
        List<Path> files;
        try (Stream<Path> all = Files.walk(CASES)) {
            files = all.filter(file -> file.toString().endsWith(".slt"))
                    .filter(file -> CASES.relativize(file).toString().contains(SELECTION[0]))
                    .sorted()
                    .toList();
        }
        assertThat("files selected", files, not(empty()));
        return files.stream()
                .map(file -> dynamicContainer(CASES.relativize(file).toString(), tests(file)));
    }

    private static Stream<DynamicTest> tests(Path file) {
        try {
            List<Case> cases = new ArrayList<>(Case.parse(Files.readAllLines(file)));
            Connection connection = connect();
            CaseRunner runner = new CaseRunner(connection);
            return IntStream.range(0, cases.size())
                    .filter(i -> isSelected(cases, i))
                    .mapToObj(i -> dynamicTest(
                            file.getFileName() + ":" + cases.get(i).title(), () -> run(runner, file, cases, i)))
                    .onClose(() -> Connections.close(connection));
        } catch (IOException | SQLException e) {
            throw new IllegalStateException("could not start " + file, e);
        }
    }

    /** The case that holds the chosen line, after the statements that set it up. */
    private static boolean isSelected(List<Case> cases, int index) {
        if (SELECTION.length == 1) {
            return true;
        }
        int line = Integer.parseInt(SELECTION[1]);
        Case test = cases.get(index);
        boolean isLast = index == cases.size() - 1 || cases.get(index + 1).line() > line;
        return test.line() <= line && (isLast || !test.isQuery());
    }

    private static void run(CaseRunner runner, Path file, List<Case> cases, int index)
            throws IOException, SQLException {
        Case expected = cases.get(index);
        Case actual = runner.run(expected);
        if (REWRITE && !actual.equals(expected)) {
            cases.set(index, actual);
            Files.writeString(file, cases.stream().map(Case::text).collect(Collectors.joining("\n")));
        } else if (!actual.equals(expected)) {
            throw new AssertionError("expected:\n" + expected.text() + "\nbut was:\n" + actual.text());
        }
    }

    private static Connection connect() throws SQLException {
        if (postgres != null) {
            return postgres.newDatabase();
        }
        Connection connection = DriverManager.getConnection("jdbc:tufa:");
        // Plans must not depend on the machine, or on which cases ran before.
        Connections.execute(connection, "SET threads = 2; SET history = off; SET verify_plans = on");
        return connection;
    }
}
