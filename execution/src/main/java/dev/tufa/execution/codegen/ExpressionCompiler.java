package dev.tufa.execution.codegen;

import static dev.tufa.execution.codegen.Syntax.FALSE;
import static dev.tufa.execution.codegen.Syntax.TRUE;
import static dev.tufa.execution.codegen.Syntax.and;
import static dev.tufa.execution.codegen.Syntax.blank;
import static dev.tufa.execution.codegen.Syntax.call;
import static dev.tufa.execution.codegen.Syntax.not;
import static dev.tufa.execution.codegen.Syntax.or;

import dev.tufa.execution.runtime.ConstantValues;
import dev.tufa.execution.runtime.Context;
import dev.tufa.functions.ValueSet;
import dev.tufa.spi.data.Layout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Statement;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Sarg;
import org.jspecify.annotations.Nullable;

/**
 * Writes the code of expressions over one row. Like PostgreSQL, it evaluates an operand of AND, OR, CASE or COALESCE
 * only if those before it leave the answer open.
 */
public final class ExpressionCompiler {
    private record Known(Value value, Object scope) {}

    private final KernelWriter writer;
    private final Block block;
    private final List<Column> row;
    private final Map<RexNode, Known> known = new HashMap<>();

    public ExpressionCompiler(KernelWriter writer, List<Column> row) {
        this.writer = writer;
        this.block = writer.block();
        this.row = row;
    }

    public Value value(RexNode node) {
        if (node instanceof RexInputRef ref) {
            return row.get(ref.getIndex()).read(block);
        }
        if (!(node instanceof RexCall call) || ConstantValues.isConstant(node)) {
            return constant(node);
        }
        if (CodeSize.nodes(call, CodeSize.EXPRESSION) > CodeSize.EXPRESSION) {
            return InterpretedExpression.write(writer, call, row);
        }
        Known earlier = known.get(call);
        if (earlier != null && block.isOpen(earlier.scope)) {
            return earlier.value;
        }
        Value value = compile(call);
        if (RexUtil.isDeterministic(call)) {
            known.put(call, new Known(value, block.scope()));
        }
        return value;
    }

    /** Whether a condition is true, for callers to whom false and null are the same. */
    public Expression isTrue(RexNode condition) {
        boolean isAnd = condition.isA(SqlKind.AND);
        if (!(isAnd || condition.isA(SqlKind.OR))
                || CodeSize.nodes(condition, CodeSize.EXPRESSION) > CodeSize.EXPRESSION) {
            return value(condition).isTrue();
        }
        List<RexNode> operands = ((RexCall) condition).getOperands();
        Expression result = isTrue(operands.get(0));
        for (RexNode operand : operands.subList(1, operands.size())) {
            List<Expression> test = new ArrayList<>();
            List<Statement> steps = block.capture(() -> test.add(isTrue(operand)));
            if (steps.isEmpty()) {
                result = isAnd ? and(result, test.get(0)) : or(result, test.get(0));
            } else {
                Expression soFar = block.variable(boolean.class, result);
                block.when(isAnd ? soFar : not(soFar), () -> {
                    steps.forEach(block::add);
                    block.assign(soFar, test.get(0));
                });
                result = soFar;
            }
        }
        return result;
    }

    private Value compile(RexCall call) {
        List<RexNode> operands = call.getOperands();
        RelDataType type = call.getType();
        return switch (call.getKind()) {
            case AND, OR -> connective(call);
            case NOT -> {
                Value operand = value(operands.get(0));
                yield new Value(type, operand.isFalse(), operand.isNull());
            }
            case IS_NULL -> truth(type, value(operands.get(0)).isNull());
            case IS_NOT_NULL -> truth(type, not(value(operands.get(0)).isNull()));
            case IS_TRUE -> truth(type, value(operands.get(0)).isTrue());
            case IS_NOT_TRUE -> truth(type, not(value(operands.get(0)).isTrue()));
            case IS_FALSE -> truth(type, value(operands.get(0)).isFalse());
            case IS_NOT_FALSE -> truth(type, not(value(operands.get(0)).isFalse()));
            case EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL -> {
                Value left = value(operands.get(0));
                Value right = value(operands.get(1));
                Expression isNull = block.keep(or(left.isNull(), right.isNull()));
                yield new Value(type, Comparisons.compare(writer, call.getKind(), left, right, isNull), isNull);
            }
            case IS_DISTINCT_FROM, IS_NOT_DISTINCT_FROM -> {
                Expression same = Comparisons.same(writer, value(operands.get(0)), value(operands.get(1)));
                yield truth(type, call.isA(SqlKind.IS_DISTINCT_FROM) ? not(same) : same);
            }
            case CASE -> firstChosen(call);
            case COALESCE -> firstPresent(call);
            case SEARCH -> search(call);
            default ->
                FunctionCalls.write(
                        writer, call, operands.stream().map(this::value).toList());
        };
    }

    private static Value truth(RelDataType type, Expression bits) {
        return new Value(type, bits, FALSE);
    }

    private Value connective(RexCall call) {
        boolean isAnd = call.isA(SqlKind.AND);
        Expression open = block.variable(boolean.class, TRUE);
        Expression unknown = block.variable(boolean.class, FALSE);
        for (RexNode operand : call.getOperands()) {
            block.when(open, () -> {
                Value value = value(operand);
                block.assign(open, not(isAnd ? value.isFalse() : value.isTrue()));
                block.when(value.isNull(), () -> block.assign(unknown, TRUE));
            });
        }
        return new Value(call.getType(), isAnd ? open : not(open), and(open, unknown));
    }

    private Value firstChosen(RexCall call) {
        List<RexNode> operands = call.getOperands();
        Value result = Value.variables(block, call.getType(), call.getType().isNullable());
        chooseFrom(operands, result);
        return result;
    }

    private void chooseFrom(List<RexNode> branches, Value result) {
        if (branches.size() == 1) {
            result.assign(block, value(branches.get(0)));
        } else {
            block.when(
                    isTrue(branches.get(0)),
                    () -> result.assign(block, value(branches.get(1))),
                    () -> chooseFrom(branches.subList(2, branches.size()), result));
        }
    }

    private Value firstPresent(RexCall call) {
        Value result = Value.variables(block, call.getType(), true);
        for (RexNode operand : call.getOperands()) {
            block.when(result.isNull(), () -> result.assign(block, value(operand)));
        }
        return call.getType().isNullable() ? result : new Value(result.type(), result.bits(), FALSE, result.overflow());
    }

    private Value search(RexCall call) {
        Value operand = value(call.getOperands().get(0));
        RexLiteral argument = (RexLiteral) call.getOperands().get(1);
        Sarg<?> sarg = Objects.requireNonNull(argument.getValueAs(Sarg.class));
        ValueSet values = new ValueSet(sarg, operand.type());
        Expression set = writer.constant(ValueSet.class, context -> values);
        Expression found = operand.layout() == Layout.LONG
                ? call(set, "containsLong", operand.stored())
                : call(set, "contains", operand.boxed());
        Expression isNull = operand.isNull();
        Expression present = block.keep(and(not(isNull), found));
        return switch (sarg.nullAs) {
            case TRUE -> truth(call.getType(), or(isNull, present));
            case FALSE -> truth(call.getType(), present);
            case UNKNOWN -> new Value(call.getType(), present, isNull);
        };
    }

    private Value constant(RexNode node) {
        RelDataType type = node.getType();
        if (RexUtil.isNullLiteral(node, false)) {
            return new Value(type, blank(Value.javaType(type)), TRUE);
        }
        Function<Context, @Nullable Object> evaluate = context -> ConstantValues.evaluate(node, context);
        Expression boxed = node instanceof RexCall
                ? writer.fallibleConstant(Object.class, evaluate)
                : writer.constant(Object.class, evaluate);
        return Value.unbox(type, boxed, !(node instanceof RexLiteral), block::hoist);
    }
}
