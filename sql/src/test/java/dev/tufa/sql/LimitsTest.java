package dev.tufa.sql;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexCall;
import org.junit.jupiter.api.Test;

/** Long lists and chains come out flat, so they need no deep stack here or later. */
class LimitsTest {
    private static final TestCatalog CATALOG =
            new TestCatalog("CREATE TABLE t (a int); CREATE VIEW loop AS TABLE loop");

    private static String repeat(int count, String separator, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(separator));
    }

    private static int operandsOfCondition(String condition) {
        Filter filter =
                (Filter) CATALOG.compile("SELECT a FROM t WHERE " + condition).plan();
        return ((RexCall) filter.getCondition()).operands.size();
    }

    private static SqlState refusal(String sql) {
        return assertThrows(TufaException.class, () -> CATALOG.compile(sql)).state();
    }

    @Test
    void listsAndChainsOfConditionsAreOneCall() {
        assertThat(operandsOfCondition("a IN (" + repeat(100_000, ",", Integer::toString) + ")"), is(100_000));
        assertThat(operandsOfCondition(repeat(5_000, " OR ", i -> "a = " + i)), is(5_000));
    }

    @Test
    void literalRowsAreOneNode() {
        Values values = (Values) CATALOG.compile("VALUES " + repeat(100_000, ",", i -> "(" + -i + ")"))
                .plan();
        assertThat(values.tuples, hasSize(100_000));
    }

    @Test
    void aChainOfUnionsIsOneNode() {
        assertThat(
                CATALOG.compile(repeat(5_000, " UNION ALL ", i -> "SELECT " + i))
                        .plan()
                        .getInputs(),
                hasSize(5_000));
    }

    @Test
    void aWithQueryIsTranslatedOnceHoweverOftenItIsUsed() {
        String chain = repeat(60, ",", i -> "w%d AS (SELECT x.a FROM w%d x, w%d y)".formatted(i + 1, i, i));
        assertThat(
                CATALOG.compile("WITH w0 AS (TABLE t), " + chain + " TABLE w60").columnNames(), hasSize(1));
    }

    @Test
    void statementsPastALimitAreRefused() {
        assertThat(
                refusal("SELECT " + "(".repeat(100_000) + "1" + ")".repeat(100_000)),
                is(SqlState.STATEMENT_TOO_COMPLEX));
        assertThat(refusal("SELECT " + "a + ".repeat(Limits.DEPTH) + "a FROM t"), is(SqlState.STATEMENT_TOO_COMPLEX));
        String doubling = "(".repeat(40) + "a" + " BETWEEN 0 AND 1)::int".repeat(40);
        assertThat(refusal("SELECT " + doubling + " FROM t"), is(SqlState.STATEMENT_TOO_COMPLEX));
        assertThat(refusal("TABLE loop"), is(SqlState.STATEMENT_TOO_COMPLEX));
        assertThat(refusal("SELECT " + "a, ".repeat(Limits.COLUMNS) + "a FROM t"), is(SqlState.TOO_MANY_COLUMNS));
        assertThat(
                refusal("SELECT 1 FROM t GROUP BY CUBE (" + "a, ".repeat(12) + "a)"),
                is(SqlState.STATEMENT_TOO_COMPLEX));
    }
}
