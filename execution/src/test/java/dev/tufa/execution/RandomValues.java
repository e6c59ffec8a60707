package dev.tufa.execution;

import dev.tufa.functions.Types;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.calcite.rel.type.RelDataType;

/** Boxed values that are often null, equal, or at the edge of their type. */
public final class RandomValues {
    public static final RelDataType INTEGER = Types.nullable(Types.INTEGER);
    public static final RelDataType BIGINT = Types.nullable(Types.BIGINT);
    public static final RelDataType MONEY = Types.nullable(Types.decimal(12, 2));
    public static final RelDataType WIDE = Types.nullable(Types.decimal(30, 4));
    public static final RelDataType DOUBLE = Types.nullable(Types.DOUBLE);
    public static final RelDataType TEXT = Types.nullable(Types.TEXT);
    public static final RelDataType BOOLEAN = Types.nullable(Types.BOOLEAN);
    public static final List<RelDataType> TYPES = List.of(INTEGER, BIGINT, MONEY, WIDE, DOUBLE, TEXT, BOOLEAN);

    private static final List<String> PREFIXES = List.of("", "a long common prefix ", "é", "\uFFFD", "😀");

    private RandomValues() {}

    /** @param spread about how many distinct values there are */
    public static Object of(RelDataType type, Random random, int spread) {
        long small = (long) random.nextInt(spread) - spread / 3;
        boolean extreme = random.nextInt(12) == 0;
        if (random.nextInt(8) == 0) {
            return null;
        } else if (type == BOOLEAN) {
            return small & 1;
        } else if (type == TEXT) {
            return PREFIXES.get(Math.floorMod(small, PREFIXES.size())) + small;
        } else if (type == DOUBLE) {
            return extreme ? Double.NaN : small / 4.0;
        } else if (type == WIDE && extreme) {
            return BigInteger.TEN.pow(22).multiply(BigInteger.valueOf(small * 2 + 1));
        } else if (type != INTEGER && type != MONEY && extreme) {
            return random.nextBoolean() ? Long.MAX_VALUE : Long.MIN_VALUE;
        }
        return small;
    }

    public static List<List<Object>> rows(List<RelDataType> types, int count, Random random, int spread) {
        List<List<Object>> rows = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            rows.add(types.stream().map(type -> of(type, random, spread)).toList());
        }
        return rows;
    }
}
