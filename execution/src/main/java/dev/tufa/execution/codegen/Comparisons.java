package dev.tufa.execution.codegen;

import static dev.tufa.execution.codegen.Syntax.FALSE;
import static dev.tufa.execution.codegen.Syntax.NULL;
import static dev.tufa.execution.codegen.Syntax.TRUE;
import static dev.tufa.execution.codegen.Syntax.ZERO;
import static dev.tufa.execution.codegen.Syntax.and;
import static dev.tufa.execution.codegen.Syntax.call;
import static dev.tufa.execution.codegen.Syntax.choose;
import static dev.tufa.execution.codegen.Syntax.not;
import static dev.tufa.execution.codegen.Syntax.or;

import dev.tufa.spi.data.Layout;
import dev.tufa.spi.rex.BoxedValues;
import java.util.Comparator;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.ExpressionType;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.sql.SqlKind;

/** Compares two values of one layout and scale in generated code. */
public final class Comparisons {
    private Comparisons() {}

    /** The comparison's truth; arbitrary where {@code isNull}, which says whether either value is null. */
    public static Expression compare(KernelWriter writer, SqlKind kind, Value left, Value right, Expression isNull) {
        if (isNull == TRUE) {
            return FALSE;
        }
        ExpressionType operator = switch (kind) {
            case EQUALS -> ExpressionType.Equal;
            case NOT_EQUALS -> ExpressionType.NotEqual;
            case LESS_THAN -> ExpressionType.LessThan;
            case LESS_THAN_OR_EQUAL -> ExpressionType.LessThanOrEqual;
            case GREATER_THAN -> ExpressionType.GreaterThan;
            case GREATER_THAN_OR_EQUAL -> ExpressionType.GreaterThanOrEqual;
            default -> throw new IllegalArgumentException("Not a comparison: " + kind);
        };
        if (left.layout() == Layout.OBJECT) {
            return writer.block().keep(and(not(isNull), compareObjects(writer, operator, left, right)));
        }
        if (left.layout() == Layout.DOUBLE) {
            return Expressions.makeBinary(
                    operator,
                    call(BoxedValues.class, "orderedBits", left.bits()),
                    call(BoxedValues.class, "orderedBits", right.bits()));
        }
        if (left.overflow() == NULL && right.overflow() == NULL) {
            return Expressions.makeBinary(operator, left.stored(), right.stored());
        }
        Expression order =
                call(Boxes.class, "compareWide", left.bits(), left.overflow(), right.bits(), right.overflow());
        return writer.block().keep(Expressions.makeBinary(operator, order, ZERO));
    }

    /** IS NOT DISTINCT FROM. */
    public static Expression same(KernelWriter writer, Value left, Value right) {
        Expression eitherNull = writer.block().keep(or(left.isNull(), right.isNull()));
        return choose(
                eitherNull,
                and(left.isNull(), right.isNull()),
                compare(writer, SqlKind.EQUALS, left, right, eitherNull));
    }

    private static Expression compareObjects(KernelWriter writer, ExpressionType operator, Value left, Value right) {
        if (operator == ExpressionType.Equal || operator == ExpressionType.NotEqual) {
            Expression equal = call(Boxes.class, "equal", left.bits(), right.bits());
            return operator == ExpressionType.Equal ? equal : not(equal);
        }
        Comparator<Object> comparator = BoxedValues.comparator(left.type());
        Expression order =
                call(writer.constant(Comparator.class, context -> comparator), "compare", left.bits(), right.bits());
        return Expressions.makeBinary(operator, order, ZERO);
    }
}
