package dev.tufa.benchmarks.peer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A query's rows in a form that is the same for every engine: numbers are decimals, and all else is text.
 *
 * @param millis from sending the query to having read its last value
 */
public record Answer(List<List<@Nullable Object>> rows, int width, double millis) {
    private static final double TOLERANCE = 1e-6;
    private static final MathContext SORTING_DIGITS = new MathContext(5);

    public static Answer of(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return of(statement, sql);
        }
    }

    public static Answer of(Statement statement, String sql) throws SQLException {
        long start = System.nanoTime();
        List<List<@Nullable Object>> rows = new ArrayList<>();
        int width;
        try (ResultSet result = statement.executeQuery(sql)) {
            width = result.getMetaData().getColumnCount();
            while (result.next()) {
                List<@Nullable Object> row = new ArrayList<>(width);
                for (int i = 1; i <= width; i++) {
                    row.add(result.getObject(i));
                }
                rows.add(row);
            }
        }
        double millis = (System.nanoTime() - start) / 1e6;
        rows.forEach(row -> row.replaceAll(Answer::normalize));
        return new Answer(rows, width, millis);
    }

    private static @Nullable Object normalize(@Nullable Object value) {
        if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
            return new BigDecimal(number.toString()).stripTrailingZeros();
        }
        return value == null ? null : value.toString();
    }

    /** The same rows in an order that depends on their values alone. */
    public Answer sorted() {
        List<List<@Nullable Object>> ordered = new ArrayList<>(rows);
        IdentityHashMap<List<@Nullable Object>, String> keys = new IdentityHashMap<>();
        // Rounded values first, so that two engines' last digits do not give two orders.
        rows.forEach(row -> keys.put(row, rounded(row) + " " + row));
        ordered.sort(Comparator.comparing(keys::get));
        return new Answer(ordered, width, millis);
    }

    private static List<String> rounded(List<@Nullable Object> row) {
        return row.stream().map(Answer::roundedValue).toList();
    }

    private static String roundedValue(@Nullable Object value) {
        // The offset keeps common values, such as halves, away from the edge where rounding splits them.
        return value instanceof BigDecimal number
                ? number.multiply(new BigDecimal("1.0000317"))
                        .round(SORTING_DIGITS)
                        .stripTrailingZeros()
                        .toString()
                : String.valueOf(value);
    }

    /** Describes the first row that is not as expected, or gives null when all are. */
    public @Nullable String differenceFrom(Answer expected) {
        for (int i = 0; i < Math.max(rows.size(), expected.rows.size()); i++) {
            if (i >= rows.size() || i >= expected.rows.size() || !same(rows.get(i), expected.rows.get(i))) {
                return "row %d is %s, not %s (%d rows; %d expected)"
                        .formatted(i + 1, show(i), expected.show(i), rows.size(), expected.rows.size());
            }
        }
        return null;
    }

    /**
     * Whether these rows could be the start of an ordered answer, given that answer with its ties broken in opposite
     * ways. A run of tied rows ends where the two have listed the same rows so far.
     */
    boolean fitsTies(Answer ascending, Answer descending) {
        Map<List<String>, Integer> surplus = new HashMap<>();
        List<List<@Nullable Object>> tied = new ArrayList<>();
        int matched = 0;
        for (int end = 0; end < ascending.rows.size() && matched < rows.size(); end++) {
            tied.add(ascending.rows.get(end));
            surplus.merge(rounded(ascending.rows.get(end)), 1, Answer::sumUnlessZero);
            surplus.merge(rounded(descending.rows.get(end)), -1, Answer::sumUnlessZero);
            for (; surplus.isEmpty() && matched <= end && matched < rows.size(); matched++) {
                List<@Nullable Object> row = rows.get(matched);
                int found = Iterables.indexOf(tied, candidate -> same(row, requireNonNull(candidate)));
                if (found < 0) {
                    return false;
                }
                tied.remove(found);
            }
        }
        return matched == rows.size();
    }

    private static @Nullable Integer sumUnlessZero(int a, int b) {
        return a + b == 0 ? null : a + b;
    }

    private String show(int row) {
        return row >= rows.size()
                ? "missing"
                : rows.get(row).stream()
                        .map(value ->
                                value instanceof BigDecimal number ? number.toPlainString() : String.valueOf(value))
                        .toList()
                        .toString();
    }

    private static boolean same(List<@Nullable Object> left, List<@Nullable Object> right) {
        return left.size() == right.size()
                && IntStream.range(0, left.size()).allMatch(i -> sameValue(left.get(i), right.get(i)));
    }

    /** Two whole numbers must be equal; a fraction may be off by a millionth of its size. */
    private static boolean sameValue(@Nullable Object left, @Nullable Object right) {
        if (left instanceof BigDecimal a && right instanceof BigDecimal b && (a.scale() > 0 || b.scale() > 0)) {
            return a.subtract(b).abs().doubleValue()
                    <= TOLERANCE * a.abs().max(b.abs()).doubleValue();
        }
        return Objects.equals(left, right);
    }
}
