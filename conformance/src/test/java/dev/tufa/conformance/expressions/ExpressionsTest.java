package dev.tufa.conformance.expressions;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.not;

import dev.tufa.benchmarks.peer.PostgresServer;
import dev.tufa.conformance.Connections;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Checks the files under {@code src/test/resources/expressions}, whose lines are {@code expression ==> type: text} or
 * {@code expression ==> error SQLSTATE}. With {@code ~=>} a number need only agree to twelve digits.
 *
 * <p>The answers are PostgreSQL's: {@code -Drewrite=true} fills them in from a server that the test starts, and {@code
 * -Dcase=NAME} selects files. Each expression is evaluated as a constant, and again in generated code.
 */
class ExpressionsTest {
    private static final Path FILES = Path.of("src/test/resources/expressions");
    private static final Pattern LINE = Pattern.compile("(.*?)(?: ([=~])=>(?: (.*))?)?");
    private static final int EXPRESSIONS_PER_QUERY = 40;

    /** Group 1 is a literal whose type does not depend on its place; the other branches pass over what is not. */
    private static final Pattern LITERAL =
            Pattern.compile("((?:'(?:[^']|'')*'|-?\\d[\\d.e]*)::\\w+(?:\\([\\d, ]+\\))?(?:\\[])?"
                    + "|(?<=\\w\\()'(?:[^']|'')*'(?=[,)])|(?<![\\w.-])\\d+(?:\\.\\d+)?(?![\\w.]))"
                    + "|'(?:[^']|'')*'|(?:numeric|decimal|char|float|time|timestamp|tz)\\([\\d, ]+\\)");

    private record Case(String sql, boolean approximate, String answer) {
        static Case parse(String line) {
            Matcher parts = LINE.matcher(line);
            assertThat(line, parts.matches());
            return new Case(parts.group(1), "~".equals(parts.group(2)), String.valueOf(parts.group(3)));
        }

        boolean accepts(String actual) {
            int value = answer.indexOf(": ") + 2;
            if (!approximate || answer.equals(actual) || !actual.startsWith(answer.substring(0, value))) {
                return answer.equals(actual);
            }
            double expected = Double.parseDouble(answer.substring(value));
            return Math.abs(Double.parseDouble(actual.substring(value)) - expected)
                    <= 1e-12 * Math.max(Math.abs(expected), 1);
        }

        /** The same value, from operands that are unknown until the query runs. */
        String hidingLiterals() {
            return LITERAL.matcher(sql)
                    .replaceAll(token -> token.group(1) == null ? "$0" : "(CASE WHEN random() < 2 THEN $1 END)");
        }
    }

    static List<Path> files() throws IOException {
        try (Stream<Path> all = Files.list(FILES)) {
            List<Path> files = all.filter(
                            file -> file.getFileName().toString().contains(System.getProperty("case", "")))
                    .sorted()
                    .toList();
            assertThat(files, not(empty()));
            if (Boolean.getBoolean("rewrite")) {
                rewrite(files);
            }
            return files;
        }
    }

    @ParameterizedTest
    @MethodSource("files")
    void givesPostgresAnswers(Path file) throws IOException, SQLException {
        List<String> faults = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:tufa:")) {
            Connections.execute(connection, "SET timezone = 'UTC'");
            List<Case> right = new ArrayList<>();
            for (String line : Files.readAllLines(file)) {
                if (line.startsWith("SET ") || right.size() == EXPRESSIONS_PER_QUERY) {
                    checkGenerated(connection, right, faults);
                }
                if (isExpression(connection, line)) {
                    Case test = Case.parse(line);
                    String actual = answers(connection, List.of(test.sql())).get(0);
                    if (!test.accepts(actual)) {
                        faults.add(line + "\n    but was " + actual);
                    } else if (!actual.startsWith("error") && !test.sql().contains("select")) {
                        right.add(test);
                    }
                }
            }
            checkGenerated(connection, right, faults);
        }
        assertThat(String.join("\n", faults), faults.isEmpty());
    }

    private static void checkGenerated(Connection connection, List<Case> cases, List<String> faults) {
        List<String> together = cases.isEmpty()
                ? List.of()
                : answers(connection, cases.stream().map(Case::hidingLiterals).toList());
        for (int i = 0; i < cases.size(); i++) {
            Case test = cases.get(i);
            String actual = together.size() == cases.size()
                    ? together.get(i)
                    : answers(connection, List.of(test.hidingLiterals())).get(0);
            if (!test.accepts(actual)) {
                faults.add(test.sql() + " ==> " + test.answer() + "\n    but in generated code was " + actual);
            }
        }
        cases.clear();
    }

    private static void rewrite(List<Path> files) throws IOException {
        try (PostgresServer postgres =
                new PostgresServer(PostgresServer.programs().orElseThrow())) {
            for (Path file : files) {
                List<String> lines = Files.readAllLines(file);
                try (Connection connection = postgres.newDatabase()) {
                    Connections.execute(connection, "SET timezone = 'UTC'");
                    lines.replaceAll(line -> isExpression(connection, line) ? answered(connection, line) : line);
                }
                Files.write(file, lines);
            }
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    private static String answered(Connection connection, String line) {
        Case test = Case.parse(line);
        return test.sql()
                + (test.approximate() ? " ~=> " : " ==> ")
                + answers(connection, List.of(test.sql())).get(0);
    }

    /** Passes over comments, and runs settings. */
    private static boolean isExpression(Connection connection, String line) {
        if (line.startsWith("SET ")) {
            Connections.execute(connection, line);
            return false;
        }
        return !line.isEmpty() && !line.startsWith("--");
    }

    /** One answer for each expression, or one error for all. */
    private static List<String> answers(Connection connection, List<String> expressions) {
        String columns = expressions.stream()
                .map(sql -> "pg_typeof(%1$s), (%1$s)::text".formatted(sql))
                .collect(Collectors.joining(", "));
        try (Statement statement = connection.createStatement()) {
            ResultSet row = statement.executeQuery("SELECT " + columns);
            assertThat(columns, row.next());
            List<String> answers = new ArrayList<>();
            for (int i = 0; i < expressions.size(); i++) {
                String text = row.getString(2 * i + 2);
                answers.add(row.getString(2 * i + 1)
                                .replace(" without time zone", "")
                                .replace(" with time zone", "tz") + ": " + show(text));
            }
            return answers;
        } catch (SQLException e) {
            return List.of("error " + e.getSQLState());
        }
    }

    private static String show(String text) {
        if (text == null) {
            return "NULL";
        }
        return (text.isEmpty() || !text.equals(text.strip()) ? "'" + text + "'" : text).replace("\n", "\\n");
    }
}
