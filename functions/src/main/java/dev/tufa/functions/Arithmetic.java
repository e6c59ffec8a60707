package dev.tufa.functions;

import dev.tufa.functions.number.DecimalTypes;
import dev.tufa.functions.number.Decimals;
import dev.tufa.functions.number.Floats;
import dev.tufa.functions.number.Integers;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.rex.BoxedValues;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Types and binds + - * / % on numbers, which keep Calcite's own operators so that rules know them. */
final class Arithmetic {
    private Arithmetic() {}

    /** The call, or null if this is not arithmetic on two numbers. */
    static @Nullable RexNode binary(String symbol, RexNode left, RexNode right) {
        SqlOperator operator = switch (symbol) {
            case "+" -> SqlStdOperatorTable.PLUS;
            case "-" -> SqlStdOperatorTable.MINUS;
            case "*" -> SqlStdOperatorTable.MULTIPLY;
            case "/" -> SqlStdOperatorTable.DIVIDE;
            case "%" -> SqlStdOperatorTable.MOD;
            default -> null;
        };
        BaseType first = BaseType.of(left.getType());
        BaseType second = BaseType.of(right.getType());
        BaseType a = first == BaseType.UNKNOWN ? second : first;
        BaseType b = second == BaseType.UNKNOWN ? first : second;
        if (operator == null || !a.isNumber() || !b.isNumber()) {
            return null;
        }
        BaseType wider = a.convertsImplicitlyTo(b) ? b : a;
        if (wider == BaseType.NUMERIC) {
            RexNode x = decimal(left);
            RexNode y = decimal(right);
            return Calls.make(DecimalTypes.of(operator.getKind(), x.getType(), y.getType()), operator, x, y);
        }
        if (wider.isFloat() && operator.getKind() == SqlKind.MOD) {
            return null;
        }
        RelDataType type = wider.isFloat() && a != b ? Types.DOUBLE : wider.widest();
        return Calls.make(type, operator, operand(left, type), operand(right, type));
    }

    private static RexNode decimal(RexNode node) {
        RexNode typed = Coercions.asDecimalLiteral(node);
        RelDataType type = typed.getType();
        return Coercions.implicit(typed, Types.isUnknown(type) ? Types.NUMERIC : DecimalTypes.asDecimal(type));
    }

    private static RexNode operand(RexNode node, RelDataType type) {
        boolean integers =
                BaseType.of(node.getType()).isInteger() && BaseType.of(type).isInteger();
        return integers ? node : Coercions.implicit(node, type);
    }

    static RexNode negate(RexNode number) {
        return Calls.make(number.getType(), SqlStdOperatorTable.UNARY_MINUS, number);
    }

    static Binding bind(RexCall call) {
        String verb = switch (call.getKind()) {
            case PLUS -> "add";
            case MINUS -> "subtract";
            case TIMES -> "multiply";
            case DIVIDE -> "divide";
            case MOD -> "remainder";
            default -> "negate";
        };
        int operands = call.getOperands().size();
        RelDataType type = call.getType();
        BaseType base = BaseType.of(type);
        if (base.isInteger()) {
            return base == BaseType.INT8 || call.isA(SqlKind.MOD)
                    ? Binding.to(Integers.class, verb, operands)
                    : Binding.to(Integers.class, verb, operands, Integers.bits(base));
        }
        if (base.isFloat()) {
            return Binding.to(Floats.class, base == BaseType.FLOAT4 && operands == 2 ? verb + "Reals" : verb, operands);
        }
        if (operands == 1) {
            return Binding.to(Layout.of(type) == Layout.LONG ? Integers.class : Decimals.class, verb, 1);
        }
        if (call.isA(SqlKind.MOD)
                && call.getOperands().stream()
                        .allMatch(operand -> Layout.of(operand.getType()) == Layout.LONG
                                && operand.getType().getScale() == type.getScale())) {
            return Binding.to(Integers.class, verb, 2);
        }
        return Binding.to(Decimals.class, verb, 2, type.getPrecision(), type.getScale());
    }

    static boolean canFail(RexCall call) {
        List<RexNode> operands = call.getOperands();
        BaseType base = BaseType.of(call.getType());
        SqlKind kind = call.getKind();
        if (kind == SqlKind.MINUS_PREFIX) {
            return base.isInteger();
        }
        if (base.isFloat()) {
            return true;
        }
        boolean divides = kind == SqlKind.DIVIDE || kind == SqlKind.MOD;
        if (divides && !isSafeDivisor(operands.get(1))) {
            return true;
        }
        return base.isInteger()
                ? !divides
                : !DecimalTypes.hasRoom(
                        kind, operands.get(0).getType(), operands.get(1).getType(), call.getType());
    }

    /** Zero is no divisor, and the least integer has no negation. */
    private static boolean isSafeDivisor(RexNode node) {
        Object value = Constants.literalValue(node);
        if (value == null) {
            return false;
        }
        BigDecimal divisor = BoxedValues.toDecimal(value, node.getType().getScale());
        return divisor.signum() != 0 && divisor.compareTo(BigDecimal.ONE.negate()) != 0;
    }
}
