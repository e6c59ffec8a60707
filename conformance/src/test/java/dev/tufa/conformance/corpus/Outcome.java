package dev.tufa.conformance.corpus;

import com.google.common.hash.Hashing;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import net.hydromatic.sqllogictest.SqlTestQuery;
import net.hydromatic.sqllogictest.SqlTestQueryOutputDescription;

/** What an engine made of a query: its values as the corpus writes and orders them, or else its refusal. */
record Outcome(List<String> values, SQLException refusal) {
    static Outcome of(Connection connection, SqlTestQuery query) {
        String types = query.outputDescription.columnTypes;
        List<String[]> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query.getQuery())) {
            while (result.next()) {
                String[] row = new String[result.getMetaData().getColumnCount()];
                for (int i = 0; i < row.length; i++) {
                    row[i] = format(result.getObject(i + 1), i < types.length() ? types.charAt(i) : 'T');
                }
                rows.add(row);
            }
        } catch (SQLException refusal) {
            return new Outcome(null, refusal);
        }
        // The library does not export the type of its sort orders.
        String order = String.valueOf((Object) query.outputDescription.getOrder());
        if (order.equalsIgnoreCase("row")) {
            rows.sort(Arrays::compare);
        }
        List<String> values = rows.stream().flatMap(Arrays::stream).toList();
        return new Outcome(
                order.equalsIgnoreCase("value") ? values.stream().sorted().toList() : values, null);
    }

    private static String format(Object value, char type) {
        if (value == null) {
            return "NULL";
        }
        if (value instanceof Number && type != 'T') {
            BigDecimal number = new BigDecimal(value.toString());
            return (type == 'I' ? number.setScale(0, RoundingMode.DOWN) : number.setScale(3, RoundingMode.HALF_UP))
                    .toPlainString();
        }
        return value.toString().isEmpty() ? "(empty)" : value.toString();
    }

    @SuppressWarnings("deprecation") // The corpus stores long answers as MD5 digests.
    boolean matches(SqlTestQueryOutputDescription expected) {
        if (values == null || expected.hash == null) {
            return values != null && values.equals(expected.getQueryResults());
        }
        String lines = values.stream().map(value -> value + "\n").collect(Collectors.joining());
        return values.size() == expected.getValueCount()
                && Hashing.md5()
                        .hashString(lines, StandardCharsets.UTF_8)
                        .toString()
                        .equals(expected.hash);
    }

    @Override
    public String toString() {
        return refusal == null
                ? values.subList(0, Math.min(values.size(), 12)).toString()
                : refusal.getSQLState() + " "
                        + refusal.getMessage().lines().findFirst().orElse("");
    }
}
