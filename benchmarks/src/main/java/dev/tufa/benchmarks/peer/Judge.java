package dev.tufa.benchmarks.peer;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decides whether Tufa's answer to a benchmark query is the peer's, where rows tied in the ORDER BY may differ. */
public record Judge(Connection peer) {
    private static final Pattern LAST_LIMIT = Pattern.compile("(?i)\\s+limit\\s+\\d+\\s*$");
    private static final Pattern ORDER_BY = Pattern.compile("(?i)order\\s+by");
    private static final Pattern ROUND = Pattern.compile("(?i)\\bround\\s*\\(");

    /** Describes what is wrong with {@code actual}, or gives null when it is right. */
    public @Nullable String check(String sql, Answer actual, Answer expected) throws SQLException {
        String difference = compare(sql, actual, expected);
        if (difference == null || !ROUND.matcher(sql).find()) {
            return difference;
        }
        // DuckDB divides decimals as doubles, so it rounds 23 / 40.0 down. Ask again with the quotient made exact.
        try (Statement statement = peer.createStatement()) {
            statement.execute(
                    "CREATE OR REPLACE TEMP MACRO round_exactly(x, digits) AS round(x::DECIMAL(38, 12), digits)");
        }
        return actual.differenceFrom(Answer.of(peer, ROUND.matcher(sql).replaceAll("round_exactly(")));
    }

    private @Nullable String compare(String sql, Answer actual, Answer expected) throws SQLException {
        String difference = actual.differenceFrom(expected);
        if (difference == null || actual.rows().size() != expected.rows().size()) {
            return difference;
        }
        String unlimited = LAST_LIMIT.matcher(sql.replaceFirst(";\\s*$", "")).replaceFirst("");
        if (!isOrdered(unlimited)) {
            return actual.sorted().differenceFrom(expected.sorted());
        }
        Answer ascending = Answer.of(peer, unlimited + furtherKeys(actual.width(), "ASC"));
        Answer descending = Answer.of(peer, unlimited + furtherKeys(actual.width(), "DESC"));
        return actual.fitsTies(ascending, descending) ? null : difference;
    }

    private static String furtherKeys(int width, String direction) {
        return IntStream.rangeClosed(1, width)
                .mapToObj(column -> "\n, " + column + " " + direction)
                .collect(Collectors.joining());
    }

    /** Whether the last ORDER BY is outside all parentheses. */
    private static boolean isOrdered(String query) {
        return ORDER_BY.matcher(query)
                .results()
                .map(match -> query.substring(match.end()))
                .anyMatch(tail -> tail.chars().filter(c -> c == '(').count()
                        == tail.chars().filter(c -> c == ')').count());
    }
}
