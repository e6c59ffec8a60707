package dev.tufa.spi;

import java.util.Comparator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * What the optimizer asks of its caller about expressions, so that it never assumes a dialect's semantics. Values are
 * boxed as {@link dev.tufa.spi.data.Vector} boxes them. {@link dev.tufa.spi.rex.CalciteEvaluator} serves stock Calcite.
 */
public interface Evaluator {
    /** An expression made ready to be evaluated over many rows. */
    interface RowFunction {
        /** The value for a row indexed as the input references are; throws what running the query would throw. */
        @Nullable
        Object apply(@Nullable Object[] row);
    }

    /**
     * A constant moved to a narrower type.
     *
     * @param floor the greatest value of the narrower type that is not above the constant
     * @param exact whether it equals the constant
     */
    record Narrowed(RexLiteral floor, boolean exact) {}

    /**
     * The literal that an expression equals, of the same type apart from nullability. Returns null if the expression
     * reads a column or a parameter, fails, may differ between runs, or has no literal form.
     */
    @Nullable
    RexLiteral fold(RexNode expression);

    /** The boxed value of a literal that is not a search argument. */
    @Nullable
    Object value(RexLiteral literal);

    /** The literal of a boxed value, or null if it has no literal form. */
    @Nullable
    RexLiteral literal(@Nullable Object value, RelDataType type);

    /** Returns null if the expression needs more than a row: a parameter, a subquery, a window, the clock or chance. */
    @Nullable
    RowFunction compile(RexNode expression);

    /** The ascending order of a type's boxed values, nulls excepted. */
    Comparator<Object> comparator(RelDataType type);

    /** Whether this call itself, whatever its operands do, can raise an error. */
    boolean canFail(RexCall call);

    /** Whether this call is null whenever one of its operands is. */
    boolean isStrict(RexCall call);

    /**
     * Moves a comparison with {@code CAST(x)} onto {@code x}, where the cast never fails and keeps both order and
     * distinctness: {@code CAST(x) <= constant} is {@code x <= floor}. Returns null for other casts, and for a constant
     * that is null or outside the range of {@code x}'s type.
     */
    @Nullable
    Narrowed narrow(RexCall cast, RexLiteral constant);

    /** Whether this expression, or any call within it, can raise an error. */
    default boolean canFailAnywhere(RexNode expression) {
        if (!(expression instanceof RexCall call)) {
            return false;
        }
        for (RexNode operand : call.getOperands()) {
            if (canFailAnywhere(operand)) {
                return true;
            }
        }
        return canFail(call);
    }
}
