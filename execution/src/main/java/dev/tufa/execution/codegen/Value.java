package dev.tufa.execution.codegen;

import static dev.tufa.execution.codegen.Syntax.FALSE;
import static dev.tufa.execution.codegen.Syntax.NULL;
import static dev.tufa.execution.codegen.Syntax.and;
import static dev.tufa.execution.codegen.Syntax.blank;
import static dev.tufa.execution.codegen.Syntax.call;
import static dev.tufa.execution.codegen.Syntax.cast;
import static dev.tufa.execution.codegen.Syntax.choose;
import static dev.tufa.execution.codegen.Syntax.isUnset;
import static dev.tufa.execution.codegen.Syntax.longLiteral;
import static dev.tufa.execution.codegen.Syntax.not;

import dev.tufa.spi.data.Layout;
import java.math.BigInteger;
import java.util.function.UnaryOperator;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * A SQL value in generated code, as expressions that are cheap, cannot fail and may be repeated.
 *
 * @param bits a boolean, a long, a double or an Object; arbitrary if the value is null or overflows
 * @param overflow the BigInteger of a wide decimal that does not fit a long, else null
 */
public record Value(RelDataType type, Expression bits, Expression isNull, Expression overflow) implements Column {
    public Value(RelDataType type, Expression bits, Expression isNull) {
        this(type, bits, isNull, NULL);
    }

    static Class<?> javaType(RelDataType type) {
        return switch (Layout.of(type)) {
            case LONG, WIDE -> type.getSqlTypeName() == SqlTypeName.BOOLEAN ? boolean.class : long.class;
            case DOUBLE -> double.class;
            case OBJECT -> Object.class;
        };
    }

    /** Variables that a value of the type can be assigned to, null at first if the type allows it. */
    static Value variables(Block block, RelDataType type, boolean nullable) {
        Class<?> bits = javaType(type);
        return new Value(
                type,
                block.variable(bits, blank(bits)),
                nullable ? block.variable(boolean.class, Syntax.TRUE) : FALSE,
                Layout.of(type) == Layout.WIDE ? block.variable(BigInteger.class, NULL) : NULL);
    }

    /** @param keep evaluates each part once */
    static Value unbox(RelDataType type, Expression boxed, boolean nullable, UnaryOperator<Expression> keep) {
        Class<?> java = javaType(type);
        String unboxer = java == long.class ? "asLong" : java == double.class ? "asDouble" : "asBoolean";
        return new Value(
                type,
                keep.apply(java == Object.class ? cast(boxed, Object.class) : call(Boxes.class, unboxer, boxed)),
                nullable ? isUnset(boxed) : FALSE,
                Layout.of(type) == Layout.WIDE ? keep.apply(call(Boxes.class, "overflow", boxed)) : NULL);
    }

    public Layout layout() {
        return Layout.of(type);
    }

    public Expression isTrue() {
        return isNull == Syntax.TRUE ? FALSE : and(not(isNull), bits);
    }

    public Expression isFalse() {
        return isNull == Syntax.TRUE ? FALSE : and(not(isNull), not(bits));
    }

    /** The bits as a vector holds them. */
    public Expression stored() {
        return bits.type == boolean.class ? choose(bits, longLiteral(1), longLiteral(0)) : bits;
    }

    public Expression boxed() {
        if (isNull == Syntax.TRUE) {
            return cast(NULL, Object.class);
        }
        return switch (layout()) {
            case LONG, WIDE -> call(Boxes.class, "ofLong", isNull, stored(), overflow);
            case DOUBLE -> call(Boxes.class, "ofDouble", isNull, bits);
            case OBJECT -> choose(isNull, cast(NULL, Object.class), bits);
        };
    }

    /** Copies another value into this one, which {@link #variables} made. */
    void assign(Block block, Value source) {
        if (source.isNull != Syntax.TRUE) {
            block.assign(bits, source.bits);
            if (overflow != NULL) {
                block.assign(overflow, source.overflow);
            }
        }
        if (isNull != FALSE) {
            block.assign(isNull, source.isNull);
        }
    }

    @Override
    public Value read(Block block) {
        return this;
    }
}
