package dev.tufa.functions.number;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tufa.functions.Calls;
import dev.tufa.functions.Coercions;
import dev.tufa.functions.Constants;
import dev.tufa.functions.Interpreter;
import dev.tufa.functions.RunContext;
import dev.tufa.functions.Types;
import dev.tufa.functions.Values;
import dev.tufa.spi.TufaException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Random;
import org.apache.calcite.rex.RexNode;
import org.junit.jupiter.api.Test;

/** The limits of 38 digits, which PostgreSQL does not have and so cannot judge. */
class DecimalsTest {
    private static String compute(String left, int leftScale, String symbol, String right, int rightScale) {
        RexNode call = Calls.operator(
                symbol,
                Coercions.explicit(Constants.unknown(left), Types.decimal(38, leftScale)),
                Coercions.explicit(Constants.unknown(right), Types.decimal(38, rightScale)));
        Object value = Interpreter.evaluate(call, new RunContext(ZoneOffset.UTC, Instant.EPOCH));
        return Values.toText(value, call.getType(), ZoneOffset.UTC);
    }

    @Test
    void aQuotientKeepsTwelveDecimalsWhereTheyFitAndNeverFewerThanSix() {
        assertThat(compute("2", 2, "/", "3", 2), is("0.666666666667"));
        assertThat(compute("2e31", 2, "/", "0.3", 2), is("66666666666666666666666666666666.666667000000"));
        assertThrows(TufaException.class, () -> compute("2e32", 2, "/", "0.3", 2));
    }

    @Test
    void aLongFractionDoesNotCrowdOutWholeDigits() {
        assertThat(compute("1e20", 12, "*", "1e10", 12), is("1000000000000000000000000000000.0000000"));
    }

    @Test
    void aThirtyNinthDigitIsAnError() {
        String nines = "9".repeat(38);
        assertThat(compute(nines, 0, "-", "1", 0), is("9".repeat(37) + "8"));
        assertThrows(TufaException.class, () -> compute(nines, 0, "+", "1", 0));
        assertThrows(TufaException.class, () -> compute("1e19", 0, "*", "1e19", 0));
    }

    @Test
    void anUnscaledValueBecomesTheNearestDouble() {
        Random random = new Random(1);
        for (int i = 0; i < 50_000; i++) {
            long unscaled = random.nextLong() >> random.nextInt(14);
            int scale = random.nextInt(19);
            assertThat(Floats.fromUnscaled(unscaled, scale), is(Double.parseDouble(unscaled + "e-" + scale)));
        }
    }

    @Test
    void aSquareRootIsRoundedRightly() {
        Random random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            long whole = random.nextLong() >>> (34 + random.nextInt(30));
            long unscaled =
                    i % 2 == 0 ? random.nextLong() >>> (1 + random.nextInt(63)) : whole * whole + whole + i / 2 % 2;
            BigDecimal value = BigDecimal.valueOf(unscaled, random.nextInt(19));
            int scale = value.scale() / 2 + random.nextInt(12);
            assertThat(
                    value + " to " + scale,
                    DecimalMaths.squareRoot(value, scale),
                    is(value.sqrt(new MathContext(60)).setScale(scale, RoundingMode.HALF_UP)));
        }
    }

    @Test
    void anAverageInLongsEqualsTheExactOne() {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            long sum = random.nextLong() >> random.nextInt(64);
            long count = 1 + (random.nextLong() >>> (24 + random.nextInt(40)));
            int scale = random.nextInt(13);
            assertThat(
                    sum + " / " + count,
                    Decimals.average(sum, count, scale, 12),
                    is(Decimals.average(BigInteger.valueOf(sum), count, scale, 12)));
        }
    }
}
