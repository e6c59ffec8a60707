package dev.tufa.conformance.text;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tufa.planner.Explain;
import dev.tufa.planner.Optimizer;
import dev.tufa.planner.Plan;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;

/** Runs the cases of one file, in order, on one connection to Tufa or to PostgreSQL. */
final class CaseRunner {
    private final Connection connection;

    CaseRunner(Connection connection) {
        this.connection = connection;
    }

    /** Checks errors and rules, and returns the case with the plan and answer that it really has. */
    Case run(Case test) throws SQLException {
        if (test.directive().get(1).equals("error")) {
            checkFailure(test);
            return test;
        }
        try (Statement statement = connection.createStatement()) {
            if (!test.isQuery()) {
                statement.execute(test.sql());
                return test;
            }
            List<String> answer = read(statement.executeQuery(test.sql()), test.has("exact"));
            if (test.has("rowsort")) {
                Collections.sort(answer);
            }
            return test.expecting(checkPlan(test), answer);
        }
    }

    private void checkFailure(Case test) {
        SQLException failure = assertThrows(
                SQLException.class,
                () -> {
                    try (Statement statement = connection.createStatement()) {
                        if (statement.execute(test.sql())) {
                            read(statement.getResultSet(), true);
                        }
                    }
                },
                test.sql());
        List<String> words = test.directive();
        assertThat(failure.getMessage(), failure.getSQLState(), words.size() > 2 ? is(words.get(2)) : not("XX000"));
        if (words.size() > 3) {
            assertThat(failure.getMessage(), containsString(String.join(" ", words.subList(3, words.size()))));
        }
    }

    private List<String> checkPlan(Case test) throws SQLException {
        boolean asked = test.plan() != null
                || !test.rules("fires").isEmpty()
                || !test.rules("skips").isEmpty();
        if (!asked || !connection.isWrapperFor(dev.tufa.engine.Connection.class)) {
            return test.plan();
        }
        Plan plan = connection
                .unwrap(dev.tufa.engine.Connection.class)
                .prepare(test.sql())
                .plan();
        for (String rule : test.rules("fires")) {
            assertThat("rules that fired", plan.firedRules(), hasItem(rule));
        }
        for (String rule : test.rules("skips")) {
            assertThat("known rules", Optimizer.ruleNames(), hasItem(rule));
            assertThat("rules that fired", plan.firedRules(), not(hasItem(rule)));
        }
        return test.plan() == null ? null : Explain.of(plan).shape().lines().toList();
    }

    private static List<String> read(ResultSet result, boolean exact) throws SQLException {
        List<String> rows = new ArrayList<>();
        while (result.next()) {
            StringJoiner row = new StringJoiner("\t");
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                row.add(show(result.getObject(i), result.getString(i), exact));
            }
            rows.add(row.toString());
        }
        return rows;
    }

    private static String show(Object value, String text, boolean exact) {
        if (value == null) {
            return "NULL";
        } else if (value instanceof Boolean) {
            return value.toString();
        } else if (!exact && value instanceof Number number && Double.isFinite(number.doubleValue())) {
            BigDecimal decimal = new BigDecimal(text).stripTrailingZeros();
            return decimal.setScale(decimal.scale() <= 0 ? 0 : 4, RoundingMode.HALF_UP)
                    .toPlainString();
        }
        return text.isEmpty() ? "(empty)" : text.replace("\n", "\\n");
    }
}
