package dev.tufa.execution.operator;

import dev.tufa.execution.runtime.ConstantValues;
import dev.tufa.execution.runtime.Consumer;
import dev.tufa.execution.runtime.Context;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.execution.runtime.Sink;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Passes each batch on once for each list of columns and constants. Nothing is copied and no code is generated. */
public record Pick(Operator input, List<? extends List<? extends RexNode>> projections) implements Operator {
    public static boolean canPick(RexNode expression) {
        return expression instanceof RexInputRef || ConstantValues.isConstant(expression);
    }

    @Override
    public void run(Context context, Consumer consumer) {
        input.run(context, lane -> {
            Sink sink = consumer.open(lane);
            List<Batch> outputs = new ArrayList<>();
            projections.forEach(projection -> outputs.add(new Batch(new Vector[projection.size()], 0)));
            return batch -> {
                for (int i = 0; i < outputs.size(); i++) {
                    fill(context, projections.get(i), batch, outputs.get(i));
                    sink.accept(outputs.get(i));
                }
            };
        });
    }

    private static void fill(Context context, List<? extends RexNode> projection, Batch batch, Batch output) {
        output.size = batch.size;
        for (int column = 0; column < output.columns.length; column++) {
            RexNode expression = projection.get(column);
            if (expression instanceof RexInputRef ref) {
                output.columns[column] = batch.columns[ref.getIndex()];
            } else if (output.columns[column] == null || output.columns[column].capacity() < batch.size) {
                int capacity = output.columns[column] == null ? batch.size : Batch.MAX_ROWS;
                Vector one = new Vector(Layout.of(expression.getType()), 1);
                one.set(0, ConstantValues.evaluate(expression, context));
                output.columns[column] = new Vector(one.layout, capacity);
                output.columns[column].gather(one, new int[capacity], 0, 0, capacity);
            }
        }
    }
}
