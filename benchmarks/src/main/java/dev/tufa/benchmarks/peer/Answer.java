package dev.tufa.benchmarks.peer;

import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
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
        rows.forEach(row -> keys.put(row, row.stream().map(Answer::rounded).toList() + " " + row));
        ordered.sort(Comparator.comparing(keys::get));
        return new Answer(ordered, width, millis);
    }

    private static String rounded(@Nullable Object value) {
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

    public boolean containsAll(Answer part) {
        return part.rows.stream().allMatch(row -> rows.stream().anyMatch(candidate -> same(row, candidate)));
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
