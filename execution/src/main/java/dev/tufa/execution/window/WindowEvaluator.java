package dev.tufa.execution.window;

import dev.tufa.functions.Errors;
import dev.tufa.functions.RunContext;
import dev.tufa.spi.Cancellation;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import dev.tufa.spi.rex.FramedFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.jspecify.annotations.Nullable;

/**
 * Computes the calls of windows that share one partitioning and order, over rows in which each partition is contiguous
 * and sorted. It keeps no state, so threads may take ranges of partitions at once.
 */
public final class WindowEvaluator {
    private final List<Window.Group> groups;
    private final RelDataType inputType;
    private final Function<RexNode, @Nullable Object> constants;
    private final RunContext context;
    private final Cancellation cancellation;
    private final List<Integer> partitionKeys;
    private final List<Integer> orderKeys;

    /** {@code constants} gives the boxed value of an offset, or of an argument that is not a column. */
    public WindowEvaluator(
            List<Window.Group> groups,
            RelDataType inputType,
            Function<RexNode, @Nullable Object> constants,
            RunContext context,
            Cancellation cancellation) {
        this.groups = groups;
        this.inputType = inputType;
        this.constants = constants;
        this.context = context;
        this.cancellation = cancellation;
        partitionKeys = groups.get(0).keys.asList();
        orderKeys = groups.get(0).orderKeys.getKeys();
    }

    /** The first row after the partition that holds a row. */
    public int partitionEnd(Batch rows, int row) {
        return Peers.firstWhere(row, rows.size, other -> Peers.differ(rows, partitionKeys, row, other));
    }

    /** One vector for each call, over the whole partitions in {@code rows[from..to)}; its first value is for {@code from}. */
    public Vector[] evaluate(Batch rows, int from, int to) {
        Peers peers = new Peers(rows, from, to, partitionKeys, orderKeys);
        List<Vector> results = new ArrayList<>();
        for (Window.Group group : groups) {
            Frames frames = null;
            for (Window.RexWinAggCall call : group.aggCalls) {
                cancellation.check();
                if (call.distinct || call.ignoreNulls) {
                    throw Errors.unsupported("DISTINCT and IGNORE NULLS are not implemented for window functions");
                }
                Call prepared = prepare(call, rows, from, to);
                Vector result = new Vector(Layout.of(call.getType()), to - from);
                switch (prepared.function().getKind()) {
                    case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST, NTILE ->
                        Rankings.compute(prepared, peers, result);
                    case LAG, LEAD -> Neighbours.shift(prepared, peers, result);
                    default -> {
                        boolean countsGroups = call.getOperator() instanceof FramedFunction f && f.countsGroups();
                        if (frames == null || frames.countsGroups != countsGroups) {
                            frames = new Frames(group, countsGroups, peers, offsets(group, rows, from, to));
                        }
                        overFrames(prepared, frames, result);
                    }
                }
                results.add(result);
            }
        }
        return results.toArray(new Vector[0]);
    }

    private void overFrames(Call call, Frames frames, Vector result) {
        switch (call.function().getKind()) {
            case FIRST_VALUE, LAST_VALUE, NTH_VALUE -> Neighbours.pick(call, frames, result);
            default -> {
                if (!PrefixSums.compute(call, frames, result)) {
                    new FrameAggregator(call, cancellation).compute(frames, result);
                }
            }
        }
    }

    private Offsets offsets(Window.Group group, Batch rows, int from, int to) {
        return new Offsets(group, constants, context, cancellation, key -> {
            RexInputRef column = RexInputRef.of(key, inputType);
            return new Offsets.Key(column.getType(), slice(column, rows, from, to));
        });
    }

    private Call prepare(Window.RexWinAggCall call, Batch rows, int from, int to) {
        SqlAggFunction function = (SqlAggFunction) call.getOperator();
        List<RexNode> operands = call.getOperands();
        Vector filter = null;
        if (function instanceof FramedFunction framed) {
            function = framed.function();
            if (framed.filtered()) {
                filter = slice(operands.get(operands.size() - 1), rows, from, to);
                operands = operands.subList(0, operands.size() - 1);
            }
        }
        List<Vector> arguments = new ArrayList<>();
        operands.forEach(operand -> arguments.add(slice(operand, rows, from, to)));
        return new Call(function, call.getType(), RexUtil.types(operands), arguments, filter);
    }

    /** An operand's values for a range of rows, from index 0. */
    private Vector slice(RexNode operand, Batch rows, int from, int to) {
        Vector values = new Vector(Layout.of(operand.getType()), to - from);
        if (operand instanceof RexInputRef column) {
            values.copy(rows.columns[column.getIndex()], from, 0, to - from);
        } else {
            Object constant = constants.apply(operand);
            for (int row = 0; row < to - from; row++) {
                values.set(row, constant);
            }
        }
        return values;
    }
}
