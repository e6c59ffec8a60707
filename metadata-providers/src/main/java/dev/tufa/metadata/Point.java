package dev.tufa.metadata;

import dev.tufa.spi.data.Numeric;
import dev.tufa.spi.rex.BoxedValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * A value as estimates see it: a text, or a number in the units that a column stores. Doubles blur integers past 2^53,
 * which an estimate can bear.
 */
record Point(double number, @Nullable String text) implements Comparable<Point> {
    private static final double MICROS_PER_DAY = 86_400e6;

    /** Null for a value with no useful order, such as an array. */
    static @Nullable Point of(Object boxed) {
        if (boxed instanceof String text) {
            return new Point(0, text);
        }
        if (boxed instanceof Numeric numeric) {
            return of(numeric.value().doubleValue());
        }
        return boxed instanceof Number number ? of(number.doubleValue()) : null;
    }

    static Point of(double number) {
        return new Point(number + 0.0, null);
    }

    /** A value of one type in the units of a comparable one: 1.5 is 150 to a DECIMAL(5, 2). */
    static @Nullable Point of(Object boxed, RelDataType from, RelDataType to) {
        Point point = of(boxed);
        if (point == null || point.text != null || stepsPerUnit(from) == stepsPerUnit(to)) {
            return point;
        }
        return of(point.number * stepsPerUnit(to) / stepsPerUnit(from));
    }

    /** Whether a cast between two types only changes the units. */
    static boolean sameScale(RelDataType a, RelDataType b) {
        return (SqlTypeUtil.isNumeric(a) && SqlTypeUtil.isNumeric(b))
                || (SqlTypeUtil.isCharacter(a) && SqlTypeUtil.isCharacter(b))
                || (isInstant(a) && isInstant(b));
    }

    private static boolean isInstant(RelDataType type) {
        return SqlTypeUtil.isDate(type) || SqlTypeUtil.isTimestamp(type);
    }

    static double stepsPerUnit(RelDataType type) {
        return switch (type.getSqlTypeName()) {
            case DECIMAL -> Math.pow(10, Math.max(0, type.getScale()));
            case TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> MICROS_PER_DAY;
            default -> 1;
        };
    }

    @Override
    public int compareTo(Point other) {
        return text != null && other.text != null
                ? BoxedValues.compareText(text, other.text)
                : Double.compare(number, other.number);
    }
}
