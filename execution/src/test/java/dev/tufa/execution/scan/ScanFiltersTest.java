package dev.tufa.execution.scan;

import static dev.tufa.execution.storage.Tables.row;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.is;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.tufa.execution.storage.MemoryTable;
import dev.tufa.execution.storage.Tables;
import dev.tufa.functions.Calls;
import dev.tufa.functions.Coercions;
import dev.tufa.functions.Constants;
import dev.tufa.functions.Interpreter;
import dev.tufa.functions.RunContext;
import dev.tufa.functions.Types;
import dev.tufa.spi.Evaluator.RowFunction;
import dev.tufa.spi.rex.Literals;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUnknownAs;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.Sarg;
import org.junit.jupiter.api.Test;

/** Whatever is pushed into a scan must keep the very rows that the interpreter keeps. */
class ScanFiltersTest {
    private static final int ID = 0;
    private static final int SMALL = 1;
    private static final int PRICE = 2;
    private static final int HUGE = 3;
    private static final int DAY = 4;
    private static final int REAL = 5;
    private static final int CODED = 6;
    private static final int PLAIN = 7;
    private static final int FLAG = 8;

    private static final List<String> COMPARISONS = List.of("=", "<>", "<", "<=", ">", ">=");
    private static final List<Double> ODD_DOUBLES =
            List.of(0.0, -0.0, 1.5, -2.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);
    private static final List<String> WORDS = List.of("a", "ab", "é", "🦀", "%", "special", "requests", " ");
    private static final RunContext CONTEXT = new RunContext(ZoneOffset.UTC, Instant.EPOCH);
    private static final List<List<Object>> ROWS = makeRows();
    private static final MemoryTable TABLE = Tables.insert(
            Tables.empty(
                    List.of(),
                    Types.INTEGER,
                    Types.nullable(Types.SMALLINT),
                    Types.nullable(Types.decimal(9, 2)),
                    Types.BIGINT,
                    Types.nullable(Types.DATE),
                    Types.nullable(Types.DOUBLE),
                    Types.nullable(Types.varchar(40)),
                    Types.nullable(Types.TEXT),
                    Types.nullable(Types.BOOLEAN)),
            ROWS);

    private final Random random = new Random(3);

    private static List<List<Object>> makeRows() {
        Random random = new Random(4);
        return Tables.rows(
                34_000,
                i -> row(
                        (long) i,
                        i % 9 == 0 ? null : random.nextLong(50),
                        i >= 32_768 ? null : random.nextLong(-100_000, 100_000),
                        i % 100 == 0 ? Long.MIN_VALUE : i % 100 == 1 ? Long.MAX_VALUE : random.nextLong(),
                        i % 17 == 0 ? null : random.nextLong(-300, 300),
                        i % 19 == 0 ? null : ODD_DOUBLES.get(random.nextInt(ODD_DOUBLES.size())),
                        i % 23 == 0 ? null : words(random, random.nextInt(3)),
                        i % 29 == 0 ? null : words(random, i % 31 == 0 ? 0 : 7),
                        i % 3 == 0 ? null : random.nextLong(2)));
    }

    private static String words(Random random, int count) {
        return String.join(
                "", random.ints(count, 0, WORDS.size()).mapToObj(WORDS::get).toList());
    }

    private static RexNode column(int index) {
        return new RexInputRef(index, TABLE.definition().type(index));
    }

    private static RexNode call(SqlOperator operator, RexNode... operands) {
        return Types.REX.makeCall(operator, operands);
    }

    private static RexNode not(RexNode condition) {
        return call(SqlStdOperatorTable.NOT, condition);
    }

    private static RexNode parameter(int index, RelDataType type) {
        return Types.REX.makeDynamicParam(Types.nullable(type), index);
    }

    private static ScanFilters split(RexNode... conjuncts) {
        return ScanFilters.split(List.of(conjuncts), Tables.allColumns(TABLE), TABLE);
    }

    private static void check(List<Object> parameters, RexNode... conjuncts) {
        ScanFilters filters = split(conjuncts);
        assertThat(filters.residual(), is(empty()));
        List<Long> kept = new ArrayList<>();
        Tables.scan(
                TABLE,
                List.of(ID),
                filters.bind(constant ->
                        Interpreter.compile(constant, CONTEXT, parameters).apply(new Object[0])),
                batch -> Arrays.stream(batch.columns[0].longs, 0, batch.size).forEach(kept::add));
        List<RowFunction> tests = Arrays.stream(conjuncts)
                .map(conjunct -> Interpreter.compile(conjunct, CONTEXT, parameters))
                .toList();
        List<Object> expected = ROWS.stream()
                .filter(row -> tests.stream().allMatch(test -> Long.valueOf(1).equals(test.apply(row.toArray()))))
                .map(row -> row.get(ID))
                .toList();
        assertThat(Arrays.toString(conjuncts) + parameters, kept.equals(expected), is(true));
    }

    private static void check(RexNode... conjuncts) {
        check(List.of(), conjuncts);
    }

    private static void checkComparisons(RexNode left, RexNode right) {
        for (String comparison : COMPARISONS) {
            check(Calls.operator(comparison, left, right));
        }
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @SuppressWarnings("unchecked") // The values of one column are held in one class.
    private <C extends Comparable<C>> RexNode inList(int column, int size) {
        RelDataType type = TABLE.definition().type(column);
        RangeSet<C> points = TreeRangeSet.create();
        for (int i = 0; i < size; i++) {
            Object value = any(ROWS).get(column);
            if (value != null) {
                points.add(Range.singleton((C) Literals.wrap(value, type)));
            }
        }
        Sarg<C> sarg = Sarg.of(RexUnknownAs.UNKNOWN, random.nextBoolean() ? points : points.complement());
        return call(SqlStdOperatorTable.SEARCH, column(column), Types.REX.makeSearchArgumentLiteral(sarg, type));
    }

    @Test
    void comparesNumbersWithConstantsOfAnyScaleAndSize() {
        for (String number : List.of("24", "24.5", "-0.005", "9223372036854775807", "-1e30")) {
            checkComparisons(column(SMALL), Constants.number(number));
            checkComparisons(Constants.number(number), column(PRICE));
            checkComparisons(column(HUGE), Constants.number(number));
        }
    }

    @Test
    void comparesDatesWithTimestamps() {
        for (String time : List.of("1970-01-05 00:00:00", "1969-12-20 12:00:00")) {
            checkComparisons(column(DAY), Coercions.explicit(Constants.unknown(time), Types.TIMESTAMP));
        }
    }

    @Test
    void ordersDoublesAsSqlDoes() {
        for (double value : ODD_DOUBLES) {
            for (String comparison : List.of("=", "<", "<=", ">", ">=")) {
                check(List.of(value), Calls.operator(comparison, column(REAL), parameter(0, Types.DOUBLE)));
            }
        }
    }

    @Test
    void comparesColumns() {
        checkComparisons(column(SMALL), column(ID));
        checkComparisons(column(HUGE), column(SMALL));
    }

    @Test
    void takesParametersForEachRunAndPassesNothingForNull() {
        for (int column : List.of(SMALL, REAL, CODED, PLAIN)) {
            RexNode equal = Calls.operator(
                    "=", column(column), parameter(0, TABLE.definition().type(column)));
            check(row((Object) null), equal);
            check(row(ROWS.get(1).get(column)), equal);
        }
        check(row((Object) null), not(Calls.operator("=", column(ID), parameter(0, Types.INTEGER))));
    }

    @Test
    void searchesLists() {
        for (int column : List.of(ID, SMALL, PRICE, HUGE, DAY, CODED, PLAIN)) {
            check(inList(column, 3));
            check(inList(column, 40));
            check(not(inList(column, 10)));
        }
    }

    @Test
    void matchesPatterns() {
        for (String pattern :
                List.of("%", "", "a%", "%é", "%special%requests%", "%🦀%", "%b%a", "_a%", "%\\%%", "%ab%ab%", "ab")) {
            for (int column : List.of(CODED, PLAIN)) {
                RexNode like = Calls.operator("~~", column(column), Constants.text(pattern));
                check(like);
                check(not(like));
                check(not(like), column(FLAG));
            }
        }
    }

    @Test
    void testsForNulls() {
        for (int column : List.of(ID, PRICE, CODED, PLAIN)) {
            RexNode isNull = call(SqlStdOperatorTable.IS_NULL, column(column));
            check(isNull);
            check(call(SqlStdOperatorTable.IS_NOT_NULL, column(column)));
            check(call(SqlStdOperatorTable.OR, inList(column, 9), isNull));
        }
    }

    @Test
    void interpretsAnyConditionOnceForEachDictionaryEntry() {
        check(row("ab"), Calls.operator(">", column(CODED), parameter(0, Types.TEXT)));
        RexNode orSpecial = Calls.function("coalesce", List.of(column(CODED), Constants.text("special")));
        check(Calls.operator("=", orSpecial, Constants.text("special")));
    }

    @Test
    void combinesConditionsInAnyOrder() {
        for (int round = 0; round < 40; round++) {
            check(IntStream.range(0, 3).mapToObj(i -> condition()).toArray(RexNode[]::new));
        }
    }

    private RexNode condition() {
        int column = any(List.of(ID, SMALL, PRICE, DAY, FLAG));
        RexNode both = call(
                any(List.of(SqlStdOperatorTable.AND, SqlStdOperatorTable.OR)), comparison(column), comparison(column));
        return random.nextBoolean() ? both : not(both);
    }

    private RexNode comparison(int column) {
        RexNode constant =
                Constants.of(any(ROWS).get(column), TABLE.definition().type(column));
        return Calls.operator(any(COMPARISONS), column(column), constant);
    }

    @Test
    void leavesWhatCanFailOrHasNoKernel() {
        RexNode parsed = Calls.operator("=", Coercions.explicit(column(CODED), Types.INTEGER), Constants.integer(1));
        RexNode rounded = Calls.operator("=", Coercions.explicit(column(PRICE), Types.INTEGER), Constants.integer(1));
        RexNode ordered = Calls.operator("<", column(PLAIN), Constants.text("b"));
        assertThat(split(parsed, column(FLAG), rounded, ordered).residual(), is(List.of(parsed, rounded, ordered)));
    }
}
