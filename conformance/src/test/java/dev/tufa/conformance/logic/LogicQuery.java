package dev.tufa.conformance.logic;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Comparators;
import com.google.common.hash.Hashing;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A query of the corpus.
 *
 * @param types a letter for each column: I for integer, R for real, T for text
 * @param order "nosort", "rowsort" or "valuesort"
 * @param recorded SQLite's answer: a value a line, or one line with their count and hash
 */
record LogicQuery(String sql, String types, String order, List<String> recorded) {
    /** The answer's values, written and ordered as the corpus has them. */
    List<String> run(Connection connection) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(value(result, i));
                }
                rows.add(row);
            }
        }
        if (order.equals("rowsort")) {
            rows.sort(Comparators.lexicographical(Comparator.<String>naturalOrder()));
        }
        Stream<String> values = rows.stream().flatMap(List::stream);
        return (order.equals("valuesort") ? values.sorted() : values).toList();
    }

    private String value(ResultSet result, int column) throws SQLException {
        String text = result.getString(column);
        if (text == null) {
            return "NULL";
        }
        return switch (types.charAt(column - 1)) {
            case 'I' -> result.getBigDecimal(column).toBigInteger().toString();
            case 'R' ->
                result.getBigDecimal(column).setScale(3, RoundingMode.HALF_UP).toPlainString();
            default -> text.isEmpty() ? "(empty)" : text;
        };
    }

    @SuppressWarnings("deprecation") // The corpus chose MD5.
    boolean isRecorded(List<String> values) {
        String lines = values.stream().map(value -> value + "\n").collect(Collectors.joining());
        return recorded.equals(values)
                || recorded.equals(List.of(
                        values.size() + " values hashing to " + Hashing.md5().hashString(lines, UTF_8)));
    }
}
