package dev.tufa.functions;

import static dev.tufa.functions.Calls.function;
import static dev.tufa.functions.Calls.operator;
import static dev.tufa.functions.Constants.number;
import static dev.tufa.functions.Constants.unknown;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.nullValue;

import dev.tufa.spi.Evaluator;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.junit.jupiter.api.Test;

class SqlEvaluatorTest {
    private static final RexNode PRICE = column(Types.decimal(15, 2));
    private static final RexNode COUNT = column(Types.INTEGER);
    private static final RexNode NAME = column(Types.varchar(20));
    private static final RexNode DAY = column(Types.DATE);

    private final Evaluator evaluator = new SqlEvaluator();

    private static RexNode column(RelDataType type) {
        return new RexInputRef(0, Types.nullable(type));
    }

    private String text(RexLiteral literal) {
        return Values.toText(evaluator.value(literal), literal.getType(), ZoneOffset.UTC);
    }

    @Test
    void foldsThroughAConstantThatHasNoLiteral() {
        RexNode interval = Constants.interval("90", "day", null);
        assertThat(evaluator.fold(interval), nullValue());
        RexNode date = Coercions.explicit(unknown("1998-12-01"), Types.DATE);
        assertThat(text(evaluator.fold(operator("-", date, interval))), is("1998-09-02 00:00:00"));
    }

    @Test
    void leavesWhatFailsOrMayDifferBetweenRuns() {
        assertThat(evaluator.fold(operator("/", number("1"), number("0"))), nullValue());
        assertThat(evaluator.fold(function("random", List.of())), nullValue());
        assertThat(evaluator.fold(function("now", List.of())), nullValue());
        assertThat(evaluator.fold(Coercions.explicit(unknown("2024-01-01"), Types.TIMESTAMPTZ)), nullValue());
        assertThat(evaluator.fold(function("generate_series", List.of(number("1"), number("2")))), nullValue());
        assertThat(evaluator.compile(operator("<", DAY, function("current_date", List.of()))), nullValue());
    }

    @Test
    void knowsWhatCannotFail() {
        for (RexNode safe : List.of(
                operator("/", PRICE, number("7.0")),
                operator("*", PRICE, operator("-", number("1"), PRICE)),
                operator("%", COUNT, number("2")),
                operator("~~", NAME, unknown("a%")),
                operator("~", NAME, unknown("^a")),
                function("substring", List.of(NAME, number("1"), number("2"))),
                function("extract", List.of(unknown("year"), DAY)),
                Coercions.explicit(COUNT, Types.decimal(12, 2)),
                Coercions.explicit(PRICE, Types.TEXT))) {
            assertThat(safe.toString(), evaluator.canFailAnywhere(safe), is(false));
        }
    }

    @Test
    void knowsWhatCanFail() {
        RexNode wide = column(Types.decimal(38, 2));
        for (RexNode risky : List.of(
                operator("/", PRICE, PRICE),
                operator("/", COUNT, number("-1")),
                operator("+", COUNT, number("1")),
                operator("+", wide, wide),
                operator("~~", NAME, NAME),
                operator("~~", NAME, unknown("a\\")),
                operator("~", NAME, unknown("(")),
                operator("~", unknown("a"), NAME),
                function("substring", List.of(NAME, number("1"), number("-2"))),
                function("substring", List.of(unknown("abc"), number("1"), COUNT)),
                function("extract", List.of(unknown("hour"), DAY)),
                Coercions.explicit(COUNT, Types.decimal(9, 0)),
                Coercions.explicit(NAME, Types.DATE))) {
            assertThat(risky.toString(), evaluator.canFailAnywhere(risky), is(true));
        }
    }

    @Test
    void onlyFunctionsThatSeeNoNullsAreStrict() {
        assertThat(evaluator.isStrict((RexCall) function("upper", List.of(NAME))), is(true));
        assertThat(evaluator.isStrict((RexCall) function("concat", List.of(NAME))), is(false));
        assertThat(evaluator.isStrict((RexCall) function("greatest", List.of(COUNT, COUNT))), is(false));
    }

    @Test
    void movesAWideningCastToTheConstant() {
        assertThat(narrowed(COUNT, number("-2.5")), is("-3 inexact"));
        assertThat(narrowed(PRICE, number("2.500")), is("2.50 exact"));
        assertThat(
                narrowed(DAY, Coercions.explicit(unknown("1969-12-31 10:00"), Types.TIMESTAMP)),
                is("1969-12-31 inexact"));
        assertThat(narrowed(COUNT, number("3000000000.5")), is("declined"));
        assertThat(narrowed(column(Types.BIGINT), Coercions.explicit(number("1"), Types.DOUBLE)), is("declined"));
    }

    private String narrowed(RexNode column, RexNode constant) {
        List<RexNode> sides = Coercions.comparable(List.of(column, constant));
        Evaluator.Narrowed narrowed = evaluator.narrow((RexCall) sides.get(0), (RexLiteral) sides.get(1));
        return narrowed == null ? "declined" : text(narrowed.floor()) + (narrowed.exact() ? " exact" : " inexact");
    }

    @Test
    void aLiteralThatFitsLeavesItsColumnUncast() {
        for (RexNode literal : List.of(number("24"), number("0.5"), unknown("7.25"), unknown(null))) {
            assertThat(Coercions.comparable(List.of(PRICE, literal)).get(0), is(PRICE));
        }
        assertThat(Coercions.comparable(List.of(NAME, unknown("x"))).get(0), is(NAME));
    }
}
