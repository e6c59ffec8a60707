package dev.tufa.functions;

import dev.tufa.functions.number.NumberText;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.rex.Literals;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Converts expressions from type to type, where PostgreSQL would. Nullability always stays the expression's own. */
public final class Coercions {
    private Coercions() {}

    /** Converts as an argument is converted to its parameter. */
    public static RexNode implicit(RexNode node, RelDataType type) {
        if (!canConvertImplicitly(node.getType(), type)) {
            throw mismatch(node, type);
        }
        return cast(node, type);
    }

    /** Converts for storing in a column: numbers may narrow, and text that is too long is an error. */
    public static RexNode assignment(RexNode node, RelDataType type) {
        if (!canAssign(node.getType(), type)) {
            throw mismatch(node, type);
        }
        RelDataType inner = Types.isArray(type) ? Types.element(type) : type;
        if (!BaseType.of(inner).isString() || inner.getPrecision() < 0 || Types.same(node.getType(), type)) {
            return cast(node, type);
        }
        RexNode text = cast(node, Types.isArray(type) ? Types.array(Types.TEXT) : Types.TEXT);
        if (Constants.literalValue(text) instanceof String value) {
            return Constants.of(Values.fitText(value, type), type);
        }
        List<RexNode> arguments =
                List.of(text, Constants.integer(inner.getPrecision()), Constants.text(Types.name(inner)));
        return cast(Calls.function("check_length", arguments), type);
    }

    /** Converts as CAST does. */
    public static RexNode explicit(RexNode node, RelDataType type) {
        if (!Casts.exists(node.getType(), type)) {
            throw new TufaException(
                    SqlState.CANNOT_COERCE,
                    "cannot cast type " + Types.baseName(node.getType()) + " to " + Types.baseName(type));
        }
        return cast(node, type);
    }

    /** Gives an expression whose type is still unknown the type TEXT. */
    public static RexNode resolved(RexNode node) {
        return Types.isUnknown(node.getType()) ? cast(node, Types.TEXT) : node;
    }

    public static boolean canConvertImplicitly(RelDataType from, RelDataType to) {
        return (Types.isArray(from) && Types.isArray(to))
                ? canConvertImplicitly(Types.element(from), Types.element(to))
                : BaseType.of(from).convertsImplicitlyTo(BaseType.of(to));
    }

    public static boolean canAssign(RelDataType from, RelDataType to) {
        if (Types.isArray(from) && Types.isArray(to)) {
            return canAssign(Types.element(from), Types.element(to));
        }
        BaseType source = BaseType.of(from);
        BaseType target = BaseType.of(to);
        return source == BaseType.UNKNOWN
                || target.isString()
                || source.category == target.category
                || (target == BaseType.TIME && Casts.exists(from, to) && !source.isString());
    }

    /** The type that the branches of a construct, such as {@code UNION}, all convert to; nullable if any is. */
    public static RelDataType commonType(String construct, List<RelDataType> types) {
        RelDataType common = CommonType.of(types);
        if (common != null) {
            return common;
        }
        RelDataType first = Types.UNKNOWN;
        for (RelDataType type : types) {
            if (CommonType.of(first, type) == null) {
                throw new TufaException(
                        SqlState.DATATYPE_MISMATCH,
                        construct + " types " + Types.baseName(first) + " and " + Types.baseName(type)
                                + " cannot be matched");
            }
            first = Types.isUnknown(first) ? type : first;
        }
        throw new IllegalStateException("no common type of " + types);
    }

    /** Converts the branches of a construct, such as {@code CASE}, to their common type. */
    public static List<RexNode> unify(String construct, List<RexNode> nodes) {
        List<RexNode> typed = withDecimalLiterals(nodes);
        RelDataType common = commonType(construct, typesOf(typed));
        List<RexNode> unified = new ArrayList<>();
        typed.forEach(node -> unified.add(cast(node, common)));
        return unified;
    }

    /** Converts values that are to be compared just as far as needed to give them one layout and scale. */
    public static List<RexNode> comparable(List<RexNode> nodes) {
        return comparable("=", nodes);
    }

    static List<RexNode> comparable(String symbol, List<RexNode> nodes) {
        List<RexNode> typed = withDecimalLiterals(nodes);
        List<RelDataType> types = typesOf(typed);
        RelDataType common = CommonType.of(types);
        if (common == null) {
            int other = 1;
            while (other < nodes.size() - 1 && CommonType.of(types.get(0), types.get(other)) != null) {
                other++;
            }
            throw Overloads.undefined(symbol, List.of(nodes.get(0), nodes.get(other)));
        }
        RelDataType type = comparisonType(common, typed);
        List<RexNode> converted = new ArrayList<>();
        typed.forEach(node -> converted.add(comparesAs(node, type) ? node : cast(node, type)));
        return converted;
    }

    /** REAL meets other numbers as DOUBLE PRECISION, and CHAR meets VARCHAR with trailing blanks ignored. */
    private static RelDataType comparisonType(RelDataType common, List<RexNode> nodes) {
        boolean exact = false;
        boolean padded = false;
        boolean text = false;
        for (RexNode node : nodes) {
            BaseType base = BaseType.of(node.getType());
            exact |= base.isExact();
            padded |= base == BaseType.BPCHAR;
            text |= base == BaseType.TEXT && node.getType().getPrecision() < 0;
        }
        if (exact && BaseType.of(common) == BaseType.FLOAT4) {
            return Types.DOUBLE;
        }
        return padded && !text ? BaseType.BPCHAR.widest() : common;
    }

    private static boolean comparesAs(RexNode node, RelDataType type) {
        RelDataType own = node.getType();
        BaseType from = BaseType.of(own);
        BaseType to = BaseType.of(type);
        if (from == BaseType.NUMERIC && to == BaseType.NUMERIC) {
            return own.getScale() == type.getScale() && Layout.of(own) == Layout.of(type);
        }
        if (from.isInteger() && to.isInteger()) {
            return !(node instanceof RexLiteral);
        }
        return (from == to && from != BaseType.ARRAY) || (from == BaseType.BPCHAR && to == BaseType.TEXT);
    }

    /**
     * Beside decimals, gives integer and quoted literals just their own digits, and NULL a neighbour's type, so that
     * they do not widen the common type. Beside other types NULL likewise keeps their length.
     */
    private static List<RexNode> withDecimalLiterals(List<RexNode> nodes) {
        RelDataType known = null;
        boolean decimal = false;
        for (RexNode node : nodes) {
            decimal |= BaseType.of(node.getType()) == BaseType.NUMERIC;
            known = known == null && !Types.isUnknown(node.getType()) ? node.getType() : known;
        }
        List<RexNode> typed = new ArrayList<>();
        for (RexNode node : nodes) {
            if (known != null && node instanceof RexLiteral literal && literal.isNull()) {
                typed.add(Types.isUnknown(node.getType()) ? cast(node, known) : node);
            } else {
                typed.add(decimal ? asDecimalLiteral(node) : node);
            }
        }
        return typed;
    }

    /** An integer or quoted literal as a DECIMAL of just its digits; any other expression as it is. */
    static RexNode asDecimalLiteral(RexNode node) {
        if (node instanceof RexLiteral literal) {
            Object value = Literals.value(literal);
            if (value instanceof Long whole && BaseType.of(node.getType()).isInteger()) {
                return Constants.decimal(BigDecimal.valueOf(whole));
            }
            if (value instanceof String text && Types.isUnknown(node.getType())) {
                return Constants.decimal(NumberText.parseDecimal(text));
            }
        }
        return node;
    }

    private static List<RelDataType> typesOf(List<RexNode> nodes) {
        List<RelDataType> types = new ArrayList<>();
        nodes.forEach(node -> types.add(node.getType()));
        return types;
    }

    private static RexNode cast(RexNode node, RelDataType type) {
        RelDataType from = node.getType();
        if (Types.same(from, type)) {
            return node;
        }
        RelDataType to = Types.withNullability(type, from.isNullable());
        if (node instanceof RexDynamicParam parameter && Types.isUnknown(from)) {
            // A parameter keeps its own value: it is not cut to a length or scale until a cast asks for that.
            return cast(new RexDynamicParam(Types.nullable(CommonType.unlimited(to)), parameter.getIndex()), to);
        }
        RexNode call = Types.REX.makeCall(to, SqlStdOperatorTable.CAST, List.of(node));
        if (!(node instanceof RexLiteral literal)) {
            return call;
        }
        if (literal.isNull()) {
            return Constants.of(null, to);
        }
        RexNode moment = Types.isUnknown(from) ? namedMoment(String.valueOf(Literals.value(literal)), to) : null;
        if (moment != null) {
            return cast(moment, to);
        }
        if (Casts.readsContext(from, to)) {
            return call;
        }
        try {
            return Constants.of(Interpreter.evaluate(call, RunContext.NONE), to);
        } catch (TufaException failure) {
            // A bad quoted literal is wrong wherever it stands; any other cast fails only if it is reached.
            if (Types.isUnknown(from)) {
                throw failure;
            }
            return call;
        }
    }

    /** The expression for 'now', 'today' and the like, which are read when the statement runs; else null. */
    private static @Nullable RexNode namedMoment(String text, RelDataType type) {
        if (BaseType.of(type).category != BaseType.Category.INSTANT) {
            return null;
        }
        String word = text.trim().toLowerCase(Locale.ROOT);
        int day = List.of("yesterday", "today", "tomorrow").indexOf(word);
        if (day >= 0) {
            return Calls.operator("+", Calls.function("current_date", List.of()), Constants.integer(day - 1L));
        }
        return word.equals("now") ? Calls.function("now", List.of()) : null;
    }

    private static TufaException mismatch(RexNode node, RelDataType type) {
        return new TufaException(
                SqlState.DATATYPE_MISMATCH,
                "expected type " + Types.baseName(type) + " but expression is of type "
                        + Types.baseName(node.getType()));
    }
}
