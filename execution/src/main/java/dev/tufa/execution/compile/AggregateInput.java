package dev.tufa.execution.compile;

import dev.tufa.functions.Constants;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Splits the projection below an aggregate in two. Keys have to be columns before groups can be numbered, while
 * arguments are best computed in the loop that adds them up, from the columns that they read.
 *
 * @param columns what the aggregate's input holds, over the projection's input
 * @param keys positions in {@code columns}
 * @param arguments the projection's row again, over {@code columns}; null where no call reads it
 */
record AggregateInput(List<RexNode> columns, List<Integer> keys, List<RexNode> arguments) {
    static AggregateInput split(List<RexNode> projection, List<Integer> keys, List<AggregateCall> calls) {
        List<RexNode> columns = new ArrayList<>();
        Map<Integer, Integer> positionOfInput = new HashMap<>();
        for (int key : keys) {
            if (projection.get(key) instanceof RexInputRef ref) {
                positionOfInput.put(ref.getIndex(), columns.size());
            }
            columns.add(projection.get(key));
        }
        RexShuttle renumber = new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef ref) {
                int position = positionOfInput.computeIfAbsent(ref.getIndex(), index -> columns.size());
                if (position == columns.size()) {
                    columns.add(ref);
                }
                return new RexInputRef(position, ref.getType());
            }
        };
        Set<Integer> read = RelOptUtil.getAllFields2(ImmutableBitSet.of(), calls);
        List<RexNode> arguments = new ArrayList<>();
        for (RexNode expression : projection) {
            int key = keys.indexOf(arguments.size());
            if (key >= 0) {
                arguments.add(new RexInputRef(key, expression.getType()));
            } else {
                arguments.add(
                        read.contains(arguments.size())
                                ? expression.accept(renumber)
                                : Constants.of(null, expression.getType()));
            }
        }
        return new AggregateInput(
                columns, IntStream.range(0, keys.size()).boxed().toList(), arguments);
    }

    List<RelDataType> types() {
        return columns.stream().map(RexNode::getType).toList();
    }
}
