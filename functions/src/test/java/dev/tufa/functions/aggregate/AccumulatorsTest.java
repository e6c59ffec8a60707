package dev.tufa.functions.aggregate;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.closeTo;
import static org.hamcrest.Matchers.is;

import dev.tufa.functions.Calls;
import dev.tufa.functions.Types;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.junit.jupiter.api.Test;

/** However the rows are split among accumulators, merging them gives what one would have given. */
class AccumulatorsTest {
    @Test
    void exactAggregatesMerge() {
        for (String name : List.of("count", "sum", "avg", "min", "max", "bit_xor", "array_agg", "stddev")) {
            check(name, Types.BIGINT, 1, random -> random.nextLong() >> random.nextInt(40));
        }
        check("string_agg", Types.TEXT, 2, random -> String.valueOf(random.nextInt(10)));
    }

    @Test
    void floatAggregatesMerge() {
        for (String name : List.of("sum", "avg", "var_samp")) {
            check(name, Types.DOUBLE, 1, Random::nextGaussian);
        }
        for (String name : List.of("corr", "covar_samp", "regr_intercept")) {
            check(name, Types.DOUBLE, 2, Random::nextGaussian);
        }
    }

    private static void check(String name, RelDataType type, int arguments, Function<Random, Object> values) {
        Calls.Aggregation call = Calls.aggregate(
                name,
                Stream.<RexNode>generate(() -> new RexInputRef(0, Types.nullable(type)))
                        .limit(arguments)
                        .toList());
        Supplier<Accumulator> factory =
                Accumulators.factory(call.function(), RexUtil.types(call.arguments()), call.type());
        Random random = new Random(1);
        Accumulator whole = factory.get();
        Accumulator merged = factory.get();
        for (int parts = 0; parts < 30; parts++) {
            Accumulator part = factory.get();
            for (int rows = random.nextInt(4); rows > 0; rows--) {
                Object[] row = Stream.generate(() -> random.nextInt(5) == 0 ? null : values.apply(random))
                        .limit(arguments)
                        .toArray();
                whole.add(row);
                part.add(row);
            }
            Object before = part.result();
            merged.merge(part);
            assertThat(name, part.result(), is(before));
            if (whole.result() instanceof Double expected) {
                assertThat(name, (Double) merged.result(), closeTo(expected, 1e-9));
            } else {
                assertThat(name, merged.result(), is(whole.result()));
            }
        }
    }
}
