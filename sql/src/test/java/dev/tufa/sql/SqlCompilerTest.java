package dev.tufa.sql;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;

import dev.tufa.functions.Types;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a caller sees besides answers, which the conformance suite checks: names, parameter types and plan shapes. */
class SqlCompilerTest {
    private static final TestCatalog CATALOG = new TestCatalog("""
            CREATE TABLE t (id int PRIMARY KEY, a int DEFAULT 7, s varchar(5), price numeric(6, 2), "Day" date);
            CREATE TABLE u (id int, b int);
            CREATE VIEW v (x) AS SELECT a, s FROM t""");

    private static String plan(String sql) {
        return RelOptUtil.toString(CATALOG.compile(sql).plan());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT a, t.s, a + 1, 1, day, a AS "B", a year FROM t                | a s ?column? ?column? day B year
            SELECT count(*), max(a)::text, coalesce(1, 2), trim('x') FROM t      | count max coalesce btrim
            SELECT 1::int, 'x'::varchar(2), DATE '2020-01-01', INTERVAL '1 day'  | int4 varchar date interval
            SELECT CASE WHEN true THEN 1 END, CASE a WHEN 1 THEN 2 ELSE a END FROM t | case a
            SELECT (SELECT b FROM u), EXISTS (TABLE u), (ARRAY[1])[1]            | b exists array
            SELECT * FROM u, (SELECT 1 AS b, 2 AS b) x                           | id b b b
            SELECT * FROM u JOIN (SELECT b, 1 AS c FROM u) x USING (b)           | b id c
            SELECT * FROM v                                                      | x s
            SELECT * FROM (VALUES (1, 2)) x (k)                                  | k column2
            SELECT * FROM generate_series(1, 2) WITH ORDINALITY g                | g ordinality
            SELECT a AS k FROM t UNION SELECT b FROM u ORDER BY k                | k
            """)
    void columnsHavePostgresNames(String sql, String names) {
        assertThat(String.join(" ", CATALOG.compile(sql).columnNames()), is(names));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT ? FROM t WHERE a = ? AND day > ? LIMIT ?   | text, integer, date, bigint
            SELECT 1 FROM t WHERE price > $2                  | text, numeric
            SELECT $1 FROM t WHERE $1 IS NULL OR a = $1       | integer
            SELECT $1 UNION ALL SELECT b FROM u               | integer
            INSERT INTO t (day, price, s) VALUES (?, ?, ?)    | date, numeric, text
            WITH w AS (SELECT 1 WHERE ? IN (SELECT b FROM u WHERE ?)) TABLE w | integer, boolean
            """)
    void anUnboundParameterTakesItsTypeFromItsContext(String sql, String types) {
        assertThat(
                CATALOG.compile(sql).parameterTypes().stream().map(Types::name).collect(Collectors.joining(", ")),
                is(types));
    }

    @Test
    void aBoundParameterKeepsItsOwnType() {
        CompiledQuery query = CATALOG.compile("SELECT 1 FROM t WHERE a >= ?", Types.DOUBLE);
        assertThat(query.parameterTypes(), contains(Types.nullable(Types.DOUBLE)));
        assertThat(RelOptUtil.toString(query.plan()), containsString(">=(CAST($1):DOUBLE, ?0)"));
    }

    @Test
    void anInsertGivesTheTablesColumnsInOrderWithDefaults() {
        assertThat(plan("INSERT INTO u (b, id) VALUES (1, '2')"), is("""
                LogicalProject(id=[$1], b=[$0])
                  LogicalValues(tuples=[[{ 1, 2 }]])
                """));
        assertThat(plan("INSERT INTO t (id) SELECT b FROM u"), containsString("id=[$0], a=[7]"));
    }

    @Test
    void aSubqueryOfAGroupedQueryReadsTheGroupedRow() {
        assertThat(plan("SELECT (SELECT max(b) + b) FROM u GROUP BY b"), is("""
                LogicalProject(variablesSet=[[$cor0]], ?column?=[$SCALAR_QUERY({
                LogicalProject(?column?=[+($cor0.$grouped_1, $cor0.$grouped)])
                  LogicalValues(tuples=[[{ 0 }]])
                })])
                  LogicalAggregate(group=[{0}], agg#0=[MAX($0)])
                    LogicalProject(b=[$1])
                      LogicalTableScan(table=[[u]])
                """));
    }

    @Test
    void functionsOfTheLeftRowNeedNoCorrelation() {
        assertThat(plan("SELECT * FROM u, generate_series(1, b, 2) g"), is("""
                LogicalProject(id=[$0], b=[$1], g=[$2])
                  Unnest(calls=[[generate_series(1, $1, 2)]])
                    LogicalTableScan(table=[[u]])
                """));
    }

    @Test
    void aVolatileOperandOfBetweenIsComputedOnce() {
        assertThat(plan("SELECT random() BETWEEN 0 AND 1").split("random\\(\\)", -1).length - 1, is(1));
    }

    @Test
    void aWithQueryIsSharedUnlessItIsCorrelated() {
        assertThat(plan("WITH w AS (TABLE u) TABLE w"), is("CommonTable(name=[w], id=[0])\n"));
        assertThat(plan("SELECT (WITH w AS (SELECT b) TABLE w) FROM u"), containsString("b=[$cor0.b]"));
    }
}
