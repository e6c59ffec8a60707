package dev.tufa.functions.number;

import dev.tufa.functions.BaseType;
import dev.tufa.functions.Errors;
import dev.tufa.spi.TufaException;

/** Checked arithmetic on integers, all held as longs. A method with a {@code bits} parameter serves narrower types. */
public final class Integers {
    public static final String SIGNATURES = """
            abs,@(int2) int2 = absSmallint
            abs,@(int4) int4 = absInteger
            abs,@(int8) int8
            gcd(int4, int4) int4 = gcdInteger
            gcd(int8, int8) int8
            lcm(int4, int4) int4 = lcmInteger
            lcm(int8, int8) int8
            &(int2, int2) int2 = and safe
            &(int4, int4) int4 = and safe
            &(int8, int8) int8 = and safe
            |(int2, int2) int2 = or safe
            |(int4, int4) int4 = or safe
            |(int8, int8) int8 = or safe
            #(int2, int2) int2 = xor safe
            #(int4, int4) int4 = xor safe
            #(int8, int8) int8 = xor safe
            ~(int2) int2 = not safe
            ~(int4) int4 = not safe
            ~(int8) int8 = not safe
            <<(int2, int4) int2 = shiftSmallintLeft safe
            <<(int4, int4) int4 = shiftIntegerLeft safe
            <<(int8, int4) int8 = shiftLeft safe
            >>(int2, int4) int2 = shiftIntegerRight safe
            >>(int4, int4) int4 = shiftIntegerRight safe
            >>(int8, int4) int8 = shiftRight safe
            to_hex(int4) text = integerToHex safe
            to_hex(int8) text safe
            """;

    private Integers() {}

    public static int bits(BaseType integer) {
        return integer == BaseType.INT2 ? Short.SIZE : integer == BaseType.INT4 ? Integer.SIZE : Long.SIZE;
    }

    static String typeName(int bits) {
        return bits == Short.SIZE ? "smallint" : bits == Integer.SIZE ? "integer" : "bigint";
    }

    static TufaException overflow(int bits) {
        return Errors.outOfRange(typeName(bits) + " out of range");
    }

    static boolean fits(long value, int bits) {
        return value << (Long.SIZE - bits) >> (Long.SIZE - bits) == value;
    }

    public static long narrow(long value, int bits) {
        if (!fits(value, bits)) {
            throw overflow(bits);
        }
        return value;
    }

    public static boolean isNonZero(long value) {
        return value != 0;
    }

    public static long add(long a, long b) {
        long sum = a + b;
        if (((a ^ sum) & (b ^ sum)) < 0) {
            throw overflow(Long.SIZE);
        }
        return sum;
    }

    public static long add(long a, long b, int bits) {
        return narrow(a + b, bits);
    }

    public static long subtract(long a, long b) {
        long difference = a - b;
        if (((a ^ b) & (a ^ difference)) < 0) {
            throw overflow(Long.SIZE);
        }
        return difference;
    }

    public static long subtract(long a, long b, int bits) {
        return narrow(a - b, bits);
    }

    public static long multiply(long a, long b) {
        long product = a * b;
        if (Math.multiplyHigh(a, b) != product >> (Long.SIZE - 1)) {
            throw overflow(Long.SIZE);
        }
        return product;
    }

    public static long multiply(long a, long b, int bits) {
        return narrow(a * b, bits);
    }

    public static long divide(long a, long b) {
        if (b == 0) {
            throw Errors.divisionByZero();
        }
        return b == -1 ? negate(a) : a / b;
    }

    public static long divide(long a, long b, int bits) {
        return narrow(divide(a, b), bits);
    }

    public static long remainder(long a, long b) {
        if (b == 0) {
            throw Errors.divisionByZero();
        }
        return a % b;
    }

    public static long negate(long value) {
        return subtract(0, value);
    }

    public static long negate(long value, int bits) {
        return narrow(-value, bits);
    }

    public static long abs(long value) {
        return value < 0 ? negate(value) : value;
    }

    public static long absInteger(long value) {
        return narrow(abs(value), Integer.SIZE);
    }

    public static long absSmallint(long value) {
        return narrow(abs(value), Short.SIZE);
    }

    public static long gcd(long a, long b) {
        return b == 0 ? abs(a) : gcd(b, a % b);
    }

    public static long gcdInteger(long a, long b) {
        return narrow(gcd(a, b), Integer.SIZE);
    }

    public static long lcm(long a, long b) {
        return a == 0 || b == 0 ? 0 : abs(multiply(a / gcd(a, b), b));
    }

    public static long lcmInteger(long a, long b) {
        return narrow(lcm(a, b), Integer.SIZE);
    }

    public static long and(long a, long b) {
        return a & b;
    }

    public static long or(long a, long b) {
        return a | b;
    }

    public static long xor(long a, long b) {
        return a ^ b;
    }

    public static long not(long value) {
        return ~value;
    }

    public static long shiftLeft(long value, long places) {
        return value << places;
    }

    public static long shiftIntegerLeft(long value, long places) {
        int shifted = (int) value << places;
        return shifted;
    }

    public static long shiftSmallintLeft(long value, long places) {
        return (short) shiftIntegerLeft(value, places);
    }

    public static long shiftRight(long value, long places) {
        return value >> places;
    }

    public static long shiftIntegerRight(long value, long places) {
        return (int) value >> places;
    }

    public static String toHex(long value) {
        return Long.toHexString(value);
    }

    public static String integerToHex(long value) {
        return Integer.toHexString((int) value);
    }
}
