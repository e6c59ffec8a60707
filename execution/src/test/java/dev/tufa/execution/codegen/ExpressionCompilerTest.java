package dev.tufa.execution.codegen;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;

import dev.tufa.execution.Operators;
import dev.tufa.execution.RandomValues;
import dev.tufa.execution.operator.Pipeline;
import dev.tufa.execution.operator.ReadSlot;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.execution.runtime.Slot;
import dev.tufa.functions.Calls;
import dev.tufa.functions.Coercions;
import dev.tufa.functions.Constants;
import dev.tufa.functions.Interpreter;
import dev.tufa.functions.Types;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.junit.jupiter.api.Test;

class ExpressionCompilerTest {
    private final Random random = new Random(1);

    @Test
    void generatedCodeAgreesWithTheInterpreter() {
        int values = 0;
        for (int i = 0; i < 400; i++) {
            RexNode expression = i % 2 == 0 ? number(3) : condition(3);
            Operator source = new ReadSlot(new Slot<>("row"));
            Operator project = new Pipeline(
                    source, RandomValues.TYPES, null, List.of(Step.project(List.of(expression))), Operators.KERNELS);
            for (List<Object> row : RandomValues.rows(RandomValues.TYPES, 12, random, 9)) {
                Object expected = outcome(() -> Interpreter.compile(expression, Operators.CONTEXT, List.of())
                        .apply(row.toArray()));
                Operator bound = (context, consumer) -> project.run(
                        context.with(new Slot<>("row"), Operators.source(RandomValues.TYPES, List.of(row))), consumer);
                assertThat(
                        expression + " on " + row,
                        outcome(() -> Operators.run(bound).get(0).get(0)),
                        is(expected));
                values += expected == null || expected instanceof SqlState ? 0 : 1;
            }
        }
        assertThat(values, greaterThan(2000));
    }

    @Test
    void sourceHoldsNoLiteral() {
        assertThat(sourceComparingWith("\"; System.exit(1); //"), is(sourceComparingWith("plain")));
    }

    private static String sourceComparingWith(String text) {
        RexNode condition = Calls.operator("=", column(RandomValues.TEXT), Constants.text(text));
        return KernelWriter.emitting(RandomValues.TYPES, List.of(Step.filter(condition)))
                .source();
    }

    private static Object outcome(Supplier<Object> value) {
        try {
            return value.get();
        } catch (TufaException error) {
            if (error.state() == SqlState.INTERNAL_ERROR) {
                throw error;
            }
            return error.state();
        }
    }

    private static RexNode column(RelDataType type) {
        return new RexInputRef(RandomValues.TYPES.indexOf(type), type);
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private RexNode number(int depth) {
        return switch (random.nextInt(depth == 0 ? 3 : 9)) {
            case 0, 1 -> column(any(RandomValues.TYPES.subList(0, random.nextInt(8) == 0 ? 5 : 4)));
            case 2 ->
                random.nextInt(6) == 0
                        ? Constants.of(null, RandomValues.MONEY)
                        : Constants.number(any(List.of("0", "2", "0.25")));
            case 3 -> Calls.function("coalesce", List.of(number(depth - 1), number(depth - 1)));
            case 4 -> {
                List<RexNode> results = Coercions.unify("CASE", List.of(number(depth - 1), number(depth - 1)));
                yield Types.REX.makeCall(
                        Types.nullable(results.get(0).getType()),
                        SqlStdOperatorTable.CASE,
                        List.of(condition(depth - 1), results.get(0), results.get(1)));
            }
            case 5 ->
                Coercions.explicit(
                        column(any(RandomValues.TYPES.subList(0, 5))), any(RandomValues.TYPES.subList(0, 5)));
            default -> Calls.operator(any(List.of("+", "-", "*", "/")), number(depth - 1), number(depth - 1));
        };
    }

    private RexNode condition(int depth) {
        String comparison = any(List.of("=", "<>", "<", ">=", "is distinct from"));
        return switch (random.nextInt(depth == 0 ? 3 : 8)) {
            case 0 -> column(RandomValues.BOOLEAN);
            case 1 -> Calls.operator(comparison, column(RandomValues.TEXT), Constants.text("é2"));
            case 2 -> Calls.operator("~~", column(RandomValues.TEXT), Constants.text("a%1"));
            case 3, 4 ->
                Types.REX.makeCall(
                        any(List.of(SqlStdOperatorTable.AND, SqlStdOperatorTable.OR)),
                        condition(depth - 1),
                        condition(depth - 1));
            case 5 ->
                Types.REX.makeCall(
                        any(List.of(
                                SqlStdOperatorTable.NOT,
                                SqlStdOperatorTable.IS_NULL,
                                SqlStdOperatorTable.IS_NOT_FALSE)),
                        condition(depth - 1));
            default -> Calls.operator(comparison, number(depth - 1), number(depth - 1));
        };
    }
}
