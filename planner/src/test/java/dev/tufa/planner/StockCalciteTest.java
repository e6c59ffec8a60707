package dev.tufa.planner;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThan;
import static org.hamcrest.Matchers.not;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.calcite.DataContext;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.runtime.Hook;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.tools.Program;
import org.apache.calcite.util.Holder;
import org.apache.calcite.util.ImmutableBitSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stock {@code jdbc:calcite:} with nothing of Tufa's but this module and those below it. */
class StockCalciteTest {
    /** Row i holds i, and i modulo a number. */
    private static final class Numbers extends AbstractTable implements ScannableTable {
        private final int count;
        private final int modulus;

        Numbers(int count, int modulus) {
            this.count = count;
            this.modulus = modulus;
        }

        @Override
        public RelDataType getRowType(RelDataTypeFactory types) {
            return types.builder()
                    .add("ID", SqlTypeName.INTEGER)
                    .add("PARENT", SqlTypeName.INTEGER)
                    .nullable(true)
                    .build();
        }

        @Override
        public Statistic getStatistic() {
            return Statistics.of(count, List.of(ImmutableBitSet.of(0)));
        }

        @Override
        public Enumerable<Object[]> scan(DataContext context) {
            return Linq4j.asEnumerable(IntStream.range(0, count)
                    .mapToObj(i -> new Object[] {i, i % modulus})
                    .toList());
        }
    }

    private static List<String> query(String sql, boolean withTufa) throws SQLException {
        Consumer<Holder<Program>> install = holder -> holder.set(withTufa ? new EnumerableProgram() : null);
        try (Hook.Closeable ignored = Hook.PROGRAM.addThread(install);
                Connection connection = DriverManager.getConnection("jdbc:calcite:");
                Statement statement = connection.createStatement()) {
            SchemaPlus schema = connection.unwrap(CalciteConnection.class).getRootSchema();
            schema.add("SALES", new Numbers(600, 30));
            schema.add("STORES", new Numbers(30, 2));
            schema.add("REGIONS", new Numbers(3, 1));
            List<String> rows = new ArrayList<>();
            try (ResultSet result = statement.executeQuery(sql)) {
                while (result.next()) {
                    StringJoiner row = new StringJoiner(" ");
                    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                        row.add(result.getString(column));
                    }
                    rows.add(row.toString());
                }
            }
            return rows;
        }
    }

    @Test
    void plansAndRunsAJoin() throws SQLException {
        String sql = """
                select s.id, t.id, r.id from regions r, sales s, stores t
                where s.parent = t.id and t.parent = r.id order by s.id desc limit 2""";
        assertThat(query(sql, true), contains("599 29 1", "598 28 0"));

        // The largest table probes, so it comes first, and the query's cross product is gone.
        String plan = query("explain plan for " + sql, true).get(0);
        assertThat(plan, not(containsString("NestedLoopJoin")));
        assertThat(plan.indexOf("SALES"), lessThan(Math.min(plan.indexOf("STORES"), plan.indexOf("REGIONS"))));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select r.id, t.id from regions r left join stores t on t.parent = r.id and t.id < 4 order by 1, 2",
                "select id from regions where id not in (select parent from stores) order by 1",
                "select id, (select max(id) from stores t where t.parent = r.id) from regions r order by 1",
                "select id, sum(id) over (order by id rows 2 preceding), ntile(2) over (order by id) from stores order by 1 limit 5",
                "select parent, count(*) from stores group by rollup (parent) order by 1",
                "select t.parent, avg(s.id), count(distinct s.parent) from sales s join stores t on s.parent = t.id group by t.parent order by 1",
                "select id from regions union select parent + 2 from stores order by 1",
                "select * from unnest(array[2, 1]) order by 1"
            })
    void answersAsStockCalciteDoes(String sql) throws SQLException {
        assertThat(query(sql, true), is(query(sql, false)));
    }
}
