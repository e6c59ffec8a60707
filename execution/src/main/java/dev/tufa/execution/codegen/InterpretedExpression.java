package dev.tufa.execution.codegen;

import static dev.tufa.execution.codegen.Syntax.at;
import static dev.tufa.execution.codegen.Syntax.call;
import static dev.tufa.execution.codegen.Syntax.literal;

import dev.tufa.execution.runtime.ConstantValues;
import dev.tufa.spi.Evaluator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.util.ImmutableBitSet;

/** An expression too large to compile. The kernel boxes the columns that it reads, and calls the interpreter. */
final class InterpretedExpression {
    private InterpretedExpression() {}

    static Value write(KernelWriter writer, RexCall call, List<Column> row) {
        Expression function = writer.fallibleConstant(
                Evaluator.RowFunction.class, context -> ConstantValues.interpret(call, context));
        Block block = writer.block();
        ImmutableBitSet used = RelOptUtil.InputFinder.bits(call);
        Expression boxedRow = block.hoist(Expressions.newArrayBounds(Object.class, 1, literal(used.length())));
        // Columns still in a batch are fetched by one call for each source, as there may be thousands.
        Map<Integer, List<Integer>> positionsBySource = new TreeMap<>();
        for (int position : used) {
            if (row.get(position) instanceof StoredColumn stored) {
                positionsBySource
                        .computeIfAbsent(stored.source(), source -> new ArrayList<>())
                        .add(position);
            } else {
                block.assign(
                        at(boxedRow, literal(position)),
                        row.get(position).read(block).boxed());
            }
        }
        positionsBySource.forEach((source, positions) -> {
            int[] pairs = positions.stream()
                    .flatMapToInt(position -> IntStream.of(position, ((StoredColumn) row.get(position)).column()))
                    .toArray();
            Expression number = ((StoredColumn) row.get(positions.get(0))).row();
            Expression columns = writer.constant(int[].class, context -> pairs);
            block.add(call(KernelWriter.FRAME, "box", literal(source), number, columns, boxedRow));
        });
        Expression result = block.keep(call(function, "apply", boxedRow));
        return Value.unbox(call.getType(), result, true, block::keep);
    }
}
