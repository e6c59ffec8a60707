package dev.tufa.functions;

import dev.tufa.functions.number.DecimalTypes;
import dev.tufa.functions.number.NumberText;
import dev.tufa.functions.time.IntervalParser;
import dev.tufa.spi.rex.BoxedValues;
import dev.tufa.spi.rex.Literals;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Makes constant expressions. */
public final class Constants {
    static final Literals LITERALS = new Literals(Types.FACTORY);

    private Constants() {}

    /** A quoted literal, or NULL, whose type its place will decide. */
    public static RexLiteral unknown(@Nullable String text) {
        return literal(text, Types.UNKNOWN);
    }

    public static RexLiteral text(String text) {
        return literal(text, Types.TEXT);
    }

    public static RexLiteral bool(boolean value) {
        return Types.REX.makeLiteral(value);
    }

    /** An INTEGER, or a BIGINT if it must be. */
    public static RexLiteral integer(long value) {
        return literal(value, value == (int) value ? Types.INTEGER : Types.BIGINT);
    }

    /** A number as written in SQL, with or without a sign: the narrowest of INTEGER, BIGINT and DECIMAL that holds it. */
    public static RexLiteral number(String text) {
        BigDecimal value = NumberText.parseDecimal(text);
        boolean whole = text.indexOf('.') < 0 && text.indexOf('e') < 0 && text.indexOf('E') < 0;
        return whole && value.unscaledValue().bitLength() < Long.SIZE ? integer(value.longValue()) : decimal(value);
    }

    /** A DECIMAL of just the value's digits. */
    static RexLiteral decimal(BigDecimal value) {
        RelDataType type = DecimalTypes.of(value);
        return literal(BoxedValues.fromDecimal(value, type.getScale()), type);
    }

    /** {@code INTERVAL 'text' [fromUnit [TO toUnit]]}, with lower-case units. */
    public static RexNode interval(String text, @Nullable String fromUnit, @Nullable String toUnit) {
        return of(IntervalParser.parse(text, fromUnit, toUnit), Types.INTERVAL);
    }

    /** A literal for a boxed value; or, where Calcite has none, a cast of the value's text. */
    public static RexNode of(@Nullable Object value, RelDataType type) {
        RexLiteral literal = LITERALS.literal(value, type);
        if (literal != null) {
            return literal;
        }
        RexNode text = text(Objects.requireNonNull(Values.toText(value, type, ZoneOffset.UTC)));
        return Types.REX.makeCall(Types.withNullability(type, false), SqlStdOperatorTable.CAST, List.of(text));
    }

    /** The boxed value of a literal; null for NULL and for any other expression. */
    static @Nullable Object literalValue(RexNode node) {
        return node instanceof RexLiteral literal ? Literals.value(literal) : null;
    }

    private static RexLiteral literal(@Nullable Object value, RelDataType type) {
        return Objects.requireNonNull(LITERALS.literal(value, type));
    }
}
