package dev.tufa.execution.codegen;

import static dev.tufa.execution.codegen.Syntax.FALSE;
import static dev.tufa.execution.codegen.Syntax.NULL;
import static dev.tufa.execution.codegen.Syntax.ZERO;
import static dev.tufa.execution.codegen.Syntax.and;
import static dev.tufa.execution.codegen.Syntax.at;
import static dev.tufa.execution.codegen.Syntax.call;
import static dev.tufa.execution.codegen.Syntax.cast;
import static dev.tufa.execution.codegen.Syntax.choose;
import static dev.tufa.execution.codegen.Syntax.isUnset;
import static dev.tufa.execution.codegen.Syntax.literal;
import static dev.tufa.execution.codegen.Syntax.longLiteral;
import static dev.tufa.execution.codegen.Syntax.not;
import static dev.tufa.execution.codegen.Syntax.or;

import dev.tufa.spi.data.Layout;
import java.math.BigInteger;
import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.type.RelDataType;

/**
 * A column of the input batch (source 0) or of a join's build side. It is read only where an expression uses it.
 *
 * @param padded whether row 0 stands for an outer join's row of nulls
 */
record StoredColumn(RelDataType type, int source, int column, Expression row, boolean padded) implements Column {
    @Override
    public Value read(Block block) {
        Layout layout = Layout.of(type);
        Expression bits = switch (layout) {
            case LONG, WIDE -> at(array(block, "longs"), row);
            case DOUBLE -> at(array(block, "doubles"), row);
            case OBJECT -> at(array(block, "objects"), source == 0 ? at(array(block, "codes"), row) : row);
        };
        if (Value.javaType(type) == boolean.class) {
            bits = Expressions.notEqual(bits, longLiteral(0));
        }
        Expression isNull = padded ? Expressions.equal(row, ZERO) : FALSE;
        if (type.isNullable()) {
            Expression nulls = array(block, "nulls");
            isNull = or(isNull, and(not(isUnset(nulls)), at(nulls, row)));
        }
        Expression overflow = NULL;
        if (layout == Layout.WIDE) {
            Expression overflows = array(block, "overflows");
            overflow = choose(isUnset(overflows), cast(NULL, BigInteger.class), at(overflows, row));
        }
        return new Value(type, bits, isNull, overflow);
    }

    private Expression array(Block block, String part) {
        return block.hoist(
                List.of(part, source, column),
                () -> call(KernelWriter.FRAME, part, literal(block.input(source, column))));
    }
}
