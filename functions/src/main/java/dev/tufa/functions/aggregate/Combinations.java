package dev.tufa.functions.aggregate;

import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;

/** The aggregates that combine booleans or bits. A boolean is one bit, so both share their methods. */
public final class Combinations {
    public static final String SIGNATURES = """
            bool_and,every(bool) bool = and aggregate
            bool_or(bool) bool = or aggregate
            bit_and(int2) int2 = and aggregate
            bit_and(int4) int4 = and aggregate
            bit_and(int8) int8 = and aggregate
            bit_or(int2) int2 = or aggregate
            bit_or(int4) int4 = or aggregate
            bit_or(int8) int8 = or aggregate
            bit_xor(int2) int2 = xor aggregate
            bit_xor(int4) int4 = xor aggregate
            bit_xor(int8) int8 = xor aggregate
            """;

    private Combinations() {}

    public static Supplier<Accumulator> and(List<RelDataType> types) {
        return Fold.of((a, b) -> (Long) a & (Long) b);
    }

    public static Supplier<Accumulator> or(List<RelDataType> types) {
        return Fold.of((a, b) -> (Long) a | (Long) b);
    }

    public static Supplier<Accumulator> xor(List<RelDataType> types) {
        return Fold.of((a, b) -> (Long) a ^ (Long) b);
    }
}
