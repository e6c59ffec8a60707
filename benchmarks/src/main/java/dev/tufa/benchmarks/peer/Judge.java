package dev.tufa.benchmarks.peer;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decides whether Tufa's answer to a benchmark query is the peer's, where rows tied in the ORDER BY may differ. */
public record Judge(Connection tufa, Connection peer) {
    private static final Pattern LAST_LIMIT = Pattern.compile("(?i)\\s+limit\\s+\\d+\\s*$");
    private static final Pattern ORDER_BY = Pattern.compile("(?i)order\\s+by");

    /** Describes what is wrong with {@code actual}, or gives null when it is right. */
    public @Nullable String check(String sql, Answer actual, Answer expected) throws SQLException {
        String difference = actual.differenceFrom(expected);
        if (difference == null || actual.rows().size() != expected.rows().size()) {
            return difference;
        }
        String query = sql.replaceFirst(";\\s*$", "");
        String unlimited = LAST_LIMIT.matcher(query).replaceFirst("");
        String asSets = actual.sorted().differenceFrom(expected.sorted());
        if (!isOrdered(unlimited)) {
            return asSets;
        }
        if (asSets != null
                && (unlimited.equals(query) || !Answer.of(peer, unlimited).containsAll(actual))) {
            return difference;
        }
        // Ties may explain it. With every column as a further sort key there are none, and the order must be the same.
        String keys =
                IntStream.rangeClosed(1, actual.width()).mapToObj(i -> ", " + i).collect(Collectors.joining());
        String total = unlimited + "\n" + keys + query.substring(unlimited.length());
        return Answer.of(tufa, total).differenceFrom(Answer.of(peer, total));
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
