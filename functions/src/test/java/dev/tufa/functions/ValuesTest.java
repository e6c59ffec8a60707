package dev.tufa.functions;

import static java.time.ZoneOffset.UTC;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import dev.tufa.spi.rex.Literals;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLiteral;
import org.junit.jupiter.api.Test;

class ValuesTest {
    private static final List<Object> SAMPLES = List.of(
            true,
            -7,
            Long.MIN_VALUE,
            0.1f,
            1e-300,
            Double.NaN,
            new BigDecimal("-0.050"),
            new BigDecimal("12345678901234567890123456789.123456789"),
            new BigDecimal("1e-60"),
            "a😀 ",
            UUID.fromString("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"),
            LocalDate.of(-43, 3, 15),
            LocalDate.of(1582, 10, 10),
            LocalTime.of(23, 59, 59, 1000),
            LocalDateTime.of(1969, 12, 31, 23, 59, 59, 999_999_000),
            OffsetDateTime.of(2024, 3, 10, 1, 2, 3, 4000, UTC),
            Arrays.asList("a,b", null, "NULL"));

    @Test
    void valuesSurviveJavaTextAndLiterals() {
        for (Object sample : SAMPLES) {
            Values.Typed typed = Values.fromJava(sample);
            RelDataType type = typed.type();
            assertThat(Values.toJava(typed.value(), type, UTC), is(sample));
            assertThat(Values.fromText(Values.toText(typed.value(), type, UTC), type, UTC), is(typed.value()));
            assertThat(Interpreter.evaluate(Constants.of(typed.value(), type), RunContext.NONE), is(typed.value()));
        }
    }

    @Test
    void storingRefusesWhatACastWouldCut() {
        RelDataType code = Types.character(3);
        assertThat(Values.convert("ab     ", Types.TEXT, code, UTC), is("ab"));
        assertThat(Values.convert("😀😀😀", Types.TEXT, code, UTC), is("😀😀😀"));
        assertThat(
                refusal(() -> Values.convert("abcd", Types.TEXT, code, UTC)),
                is(SqlState.STRING_DATA_RIGHT_TRUNCATION));
        assertThat(
                refusal(() -> Values.convert(1234L, Types.INTEGER, code, UTC)),
                is(SqlState.STRING_DATA_RIGHT_TRUNCATION));
        assertThat(
                refusal(() -> Values.convert(List.of("abcd"), Types.array(Types.TEXT), Types.array(code), UTC)),
                is(SqlState.STRING_DATA_RIGHT_TRUNCATION));
        assertThat(
                refusal(() -> Values.convert(1L, Types.BOOLEAN, Types.INTEGER, UTC)), is(SqlState.DATATYPE_MISMATCH));
        assertThat(Literals.value((RexLiteral) Coercions.explicit(Constants.text("abcd"), code)), is("abc"));
    }

    @Test
    void aHugeNumberIsRefusedAtOnce() {
        assertThat(
                refusal(() -> Values.fromJava(new BigDecimal("1e999999999"))), is(SqlState.NUMERIC_VALUE_OUT_OF_RANGE));
        assertThat(
                refusal(() -> Values.fromText("1e-999999999", Types.NUMERIC, UTC)),
                is(SqlState.NUMERIC_VALUE_OUT_OF_RANGE));
    }

    private static SqlState refusal(Supplier<Object> action) {
        return assertThrows(TufaException.class, action::get).state();
    }

    @Test
    void fieldParsersAgreeWithTheGeneralOne() {
        Random random = new Random(1);
        for (RelDataType type : List.of(
                Types.decimal(4, 2),
                Types.decimal(3, 3),
                Types.decimal(18, 0),
                Types.decimal(30, 20),
                Types.SMALLINT)) {
            FieldParser parser = FieldParser.of(type, UTC);
            for (int i = 0; i < 3000; i++) {
                StringBuilder text = new StringBuilder();
                random.ints(random.nextInt(i % 4 == 0 ? 22 : 6), 0, 16)
                        .forEach(c -> text.append("00123456789..- e".charAt(c)));
                Vector vector = new Vector(Layout.of(type), 1);
                Object parsed = outcome(() -> {
                    parser.parse(text.toString(), vector, 0);
                    return vector.get(0);
                });
                assertThat(
                        text + " as " + type, parsed, is(outcome(() -> Values.fromText(text.toString(), type, UTC))));
            }
        }
    }

    private static Object outcome(Supplier<Object> action) {
        try {
            return action.get();
        } catch (TufaException refusal) {
            return refusal.state();
        }
    }
}
