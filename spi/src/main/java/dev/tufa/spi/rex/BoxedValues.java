package dev.tufa.spi.rex;

import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Numeric;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** The order of boxed values, and the boxed forms of exact numbers. */
public final class BoxedValues {
    private BoxedValues() {}

    /** An exact number's value. The scale is its type's: zero for an integer, negative if none is declared. */
    public static BigDecimal toDecimal(Object boxed, int scale) {
        if (boxed instanceof Long unscaled) {
            return BigDecimal.valueOf(unscaled, scale);
        }
        return boxed instanceof BigInteger unscaled ? new BigDecimal(unscaled, scale) : ((Numeric) boxed).value();
    }

    /** Boxes an exact number at its type's scale, rounding half away from zero. */
    public static Object fromDecimal(BigDecimal value, int scale) {
        if (scale < 0) {
            return new Numeric(value.scale() < 0 ? value.setScale(0, RoundingMode.UNNECESSARY) : value);
        }
        BigDecimal rounded = value.setScale(scale, RoundingMode.HALF_UP);
        if (rounded.precision() <= Layout.MAX_LONG_DIGITS) {
            return unscaled(rounded);
        }
        BigInteger unscaled = rounded.unscaledValue();
        return unscaled.bitLength() < Long.SIZE ? (Object) unscaled.longValue() : unscaled;
    }

    /** The digits of a value that has at most 18, without a BigInteger. */
    public static long unscaled(BigDecimal value) {
        return value.scaleByPowerOfTen(value.scale()).longValue();
    }

    /** Whether equal values of two types are boxed alike. */
    public static boolean sameUnits(RelDataType a, RelDataType b) {
        return (SqlTypeUtil.isIntType(a) && SqlTypeUtil.isIntType(b))
                || (SqlTypeUtil.isCharacter(a) && SqlTypeUtil.isCharacter(b))
                || (a.getSqlTypeName() == b.getSqlTypeName() && a.getScale() == b.getScale());
    }

    /** The ascending order of a type's values, nulls excepted. */
    public static Comparator<Object> comparator(RelDataType type) {
        return switch (Layout.of(type)) {
            case LONG -> (a, b) -> Long.compare((Long) a, (Long) b);
            case DOUBLE -> (a, b) -> compareDoubles((Double) a, (Double) b);
            case WIDE -> BoxedValues::compareUnscaled;
            case OBJECT -> objectComparator(type);
        };
    }

    /** Orders NaN above every number and equal to itself, and the two zeros as equal. */
    public static int compareDoubles(double a, double b) {
        return a == b ? 0 : Double.compare(a, b);
    }

    /** Equal for doubles that SQL takes as equal, and ordered as SQL orders them: zeros alike, NaN last. */
    public static long orderedBits(double value) {
        long bits = Double.doubleToLongBits(value + 0.0);
        return bits ^ ((bits >> 63) >>> 1);
    }

    public static double fromOrderedBits(long ordered) {
        return Double.longBitsToDouble(ordered ^ ((ordered >> 63) >>> 1));
    }

    /** Orders by code point, which is also the order of UTF-8 bytes. */
    public static int compareText(String a, String b) {
        int length = Math.min(a.length(), b.length());
        for (int i = 0; i < length; i++) {
            char x = a.charAt(i);
            char y = b.charAt(i);
            if (x != y) {
                boolean surrogate = Character.isSurrogate(x);
                return surrogate == Character.isSurrogate(y) ? x - y : surrogate ? 1 : -1;
            }
        }
        return a.length() - b.length();
    }

    private static int compareUnscaled(Object a, Object b) {
        if (a instanceof Long x) {
            return b instanceof Long y
                    ? Long.compare(x, y)
                    : BigInteger.valueOf(x).compareTo((BigInteger) b);
        }
        return ((BigInteger) a).compareTo(b instanceof Long y ? BigInteger.valueOf(y) : (BigInteger) b);
    }

    @SuppressWarnings("unchecked")
    private static Comparator<Object> objectComparator(RelDataType type) {
        if (SqlTypeUtil.isCharacter(type)) {
            return (a, b) -> compareText((String) a, (String) b);
        }
        if (type.getSqlTypeName() == SqlTypeName.UUID) {
            return (a, b) -> compareUuids((UUID) a, (UUID) b);
        }
        if (type.getSqlTypeName() == SqlTypeName.ARRAY) {
            Comparator<Object> elements =
                    Comparator.nullsLast(comparator(Objects.requireNonNull(type.getComponentType())));
            return (a, b) -> compareLists((List<?>) a, (List<?>) b, elements);
        }
        return (a, b) -> ((Comparable<Object>) a).compareTo(b);
    }

    private static int compareUuids(UUID a, UUID b) {
        int high = Long.compareUnsigned(a.getMostSignificantBits(), b.getMostSignificantBits());
        return high != 0 ? high : Long.compareUnsigned(a.getLeastSignificantBits(), b.getLeastSignificantBits());
    }

    private static int compareLists(List<?> a, List<?> b, Comparator<Object> elements) {
        for (int i = 0; i < Math.min(a.size(), b.size()); i++) {
            int order = elements.compare(a.get(i), b.get(i));
            if (order != 0) {
                return order;
            }
        }
        return a.size() - b.size();
    }
}
