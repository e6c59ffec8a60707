package dev.tufa.conformance;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.nullValue;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.tufa.adapters.tpc.TpcdsWorkload;
import dev.tufa.adapters.tpc.TpchWorkload;
import dev.tufa.adapters.tpc.Workload;
import dev.tufa.benchmarks.peer.Answer;
import dev.tufa.benchmarks.peer.Judge;
import dev.tufa.benchmarks.peer.TpcData;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Every TPC query gives DuckDB's answer. {@code -Pscale-one} runs both at scale 1; {@code -Donly=1,6} selects. */
class TpcAnswersTest {
    private static final Path CACHE = Path.of(System.getProperty("data", "target/data"));
    private static final List<String> CHOSEN =
            List.of(System.getProperty("only", "all").split(","));

    private final Workload tpch = new TpchWorkload(scale(0.01));
    private final Workload tpcds = new TpcdsWorkload(scale(0.01));

    @TestFactory
    Stream<DynamicTest> tpch() throws IOException, SQLException {
        return answers(tpch, tpch.queries());
    }

    @TestFactory
    Stream<DynamicTest> tpcds() throws IOException, SQLException {
        return answers(tpcds, tpcds.queries());
    }

    @TestFactory
    Stream<DynamicTest> tpchAsDuckDbWritesIt() throws IOException, SQLException {
        return answers(tpch, outsideQueries("tpch"));
    }

    @TestFactory
    Stream<DynamicTest> tpcdsAsDuckDbWritesIt() throws IOException, SQLException {
        return answers(tpcds, outsideQueries("tpcds"));
    }

    private static Map<String, String> outsideQueries(String workload) throws IOException {
        String suites = System.getenv("TUFA_SUITES");
        assumeTrue(suites != null, "TUFA_SUITES is not set");
        return TpcData.queriesIn(Path.of(suites, "workloads", workload, "queries"));
    }

    private static double scale(double usual) {
        return Double.parseDouble(System.getProperty("scale", String.valueOf(usual)));
    }

    private static Stream<DynamicTest> answers(Workload workload, Map<String, String> queries)
            throws IOException, SQLException {
        TpcData data = new TpcData(workload, CACHE, 2);
        Connection tufa = data.tufa();
        Connection duckDb = data.duckDb();
        Connections.execute(tufa, "SET verify_plans = on");

        Stream<DynamicTest> tests = queries.keySet().stream()
                .filter(number -> CHOSEN.contains("all") || CHOSEN.contains(number))
                .map(number -> dynamicTest("Q" + number, () -> compare(queries.get(number), tufa, duckDb)));
        return tests.onClose(() -> Connections.close(tufa)).onClose(() -> Connections.close(duckDb));
    }

    private static void compare(String sql, Connection tufa, Connection duckDb) throws SQLException {
        Answer expected;
        try {
            expected = Answer.of(duckDb, sql);
        } catch (SQLException e) {
            // With little data a divisor can be zero, and then both must fail.
            assertThat(e.getMessage(), containsString("Division by zero"));
            assertThat(
                    assertThrows(SQLException.class, () -> Answer.of(tufa, sql)).getSQLState(), is("22012"));
            return;
        }
        assertThat(new Judge(duckDb).check(sql, Answer.of(tufa, sql), expected), nullValue());
    }
}
