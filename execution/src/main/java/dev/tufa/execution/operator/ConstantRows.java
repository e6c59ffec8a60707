package dev.tufa.execution.operator;

import com.google.common.collect.Lists;
import dev.tufa.execution.runtime.Consumer;
import dev.tufa.execution.runtime.Context;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.execution.runtime.PerLane;
import dev.tufa.execution.runtime.Sink;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.rex.Literals;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLiteral;

/** The rows of a VALUES clause. */
public final class ConstantRows implements Operator {
    private final List<Batch> batches = new ArrayList<>();

    public ConstantRows(RelDataType rowType, List<? extends List<RexLiteral>> tuples) {
        List<Layout> layouts = Batch.layouts(rowType);
        for (List<? extends List<RexLiteral>> part : Lists.partition(tuples, Batch.MAX_ROWS)) {
            Batch batch = Batch.allocate(layouts, part.size());
            for (List<RexLiteral> tuple : part) {
                for (int column = 0; column < tuple.size(); column++) {
                    batch.columns[column].set(batch.size, Literals.value(tuple.get(column)));
                }
                batch.size++;
            }
            batches.add(batch);
        }
    }

    @Override
    public void run(Context context, Consumer consumer) {
        PerLane<Sink> sinks = context.perLane(consumer::open);
        context.forEachMorsel(batches.size(), (lane, morsel) -> sinks.get(lane).accept(batches.get(morsel)));
    }
}
