package dev.tufa.execution.codegen;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** One stage of a fused loop. It writes its statements where the last stage ended, and gives the next one its row. */
public interface Step {
    /** Skip a row with {@link Syntax#CONTINUE}; repeat what follows by {@link Block#enter entering} a loop. */
    List<Column> write(KernelWriter writer, List<Column> row);

    /** Keeps the rows for which a condition is true. */
    static Step filter(RexNode condition) {
        return (writer, row) -> {
            writer.skipUnless(new ExpressionCompiler(writer, row).isTrue(condition));
            return row;
        };
    }

    static Step project(List<? extends RexNode> expressions) {
        return (writer, row) -> {
            ExpressionCompiler compiler = new ExpressionCompiler(writer, row);
            List<Column> projected = new ArrayList<>();
            for (RexNode expression : expressions) {
                projected.add(
                        expression instanceof RexInputRef ref ? row.get(ref.getIndex()) : compiler.value(expression));
            }
            return projected;
        };
    }

    /** Counts the rows that get here as the output of a plan node. */
    static Step count(int nodeId) {
        return (writer, row) -> {
            writer.count(nodeId);
            return row;
        };
    }
}
