package dev.tufa.execution.operator;

import dev.tufa.execution.runtime.Consumer;
import dev.tufa.execution.runtime.Context;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.execution.runtime.Partitions;
import dev.tufa.execution.runtime.Sink;
import dev.tufa.execution.runtime.Slot;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;

/**
 * Runs an operator once for each partition, on the rows that came along that partition's lane, as a cluster would. It
 * trusts the plan that rows which belong together share a lane.
 *
 * @param body reads its inputs from their slots
 */
public record PartitionWise(List<Input> inputs, Operator body, int partitions) implements Operator {
    public record Input(Operator rows, List<RelDataType> types, Slot<Operator> slot) {}

    @Override
    public void run(Context context, Consumer consumer) {
        List<Partitions> collected = new ArrayList<>();
        try {
            for (Input input : inputs) {
                Partitions parts = new Partitions(context, input.types, partitions, Shuffle.BUFFER_SHARE);
                collected.add(parts);
                input.rows.run(
                        context, lane -> parts.get(lane.index() % partitions).open(lane));
            }
            context.forEachPartition(partitions, (lane, partition) -> {
                Context own = context.serial();
                for (int i = 0; i < inputs.size(); i++) {
                    own = own.with(inputs.get(i).slot, collected.get(i).get(partition));
                }
                Sink sink = consumer.open(lane);
                body.run(own, inner -> sink);
            });
        } finally {
            collected.forEach(Partitions::close);
        }
    }
}
