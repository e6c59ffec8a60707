package dev.tufa.execution.window;

import dev.tufa.execution.runtime.ConstantValues;
import dev.tufa.execution.runtime.Context;
import dev.tufa.execution.sort.SortedRows;
import dev.tufa.functions.Errors;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import dev.tufa.spi.rex.FramedFunction;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/** Computes window calls over the whole partitions at positions {@code [from..to)} of sorted rows, renumbered from 0. */
record WindowEvaluator(Context context, SortedRows sorted, List<RelDataType> types, int from, int to) {

    /** One column for each call. */
    Batch evaluate(List<Window.Group> groups) {
        Window.Group first = groups.get(0);
        Peers peers = new Peers(to - from, first.keys.asList(), first.orderKeys.getKeys(), this::column);
        List<Vector> results = new ArrayList<>();
        for (Window.Group group : groups) {
            Frames frames = null;
            for (Window.RexWinAggCall written : group.aggCalls) {
                context.checkCancelled();
                Call call = prepare(written);
                Vector result = new Vector(Layout.of(call.type()), to - from);
                switch (call.function().getKind()) {
                    case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST, NTILE ->
                        Rankings.compute(call, peers, result);
                    case LAG, LEAD -> Neighbours.shift(call, peers, result);
                    default -> {
                        boolean countsGroups = written.getOperator() instanceof FramedFunction f && f.countsGroups();
                        if (frames == null || frames.countsGroups != countsGroups) {
                            frames = new Frames(group, countsGroups, peers, new Offsets(group, this));
                        }
                        overFrames(call, frames, result);
                    }
                }
                results.add(result);
            }
        }
        return new Batch(results.toArray(new Vector[0]), to - from);
    }

    private void overFrames(Call call, Frames frames, Vector result) {
        switch (call.function().getKind()) {
            case FIRST_VALUE, LAST_VALUE, NTH_VALUE -> Neighbours.pick(call, frames, result);
            default -> {
                if (!PrefixSums.compute(call, frames, result) && !SlidingFolds.compute(call, frames, result)) {
                    new FrameAggregator(call, context).compute(frames, result);
                }
            }
        }
    }

    private Call prepare(Window.RexWinAggCall call) {
        if (call.distinct || call.ignoreNulls) {
            throw Errors.unsupported("DISTINCT and IGNORE NULLS are not implemented for window functions");
        }
        List<RexNode> operands = call.getOperands();
        Vector filter = null;
        if (FramedFunction.isFiltered(call)) {
            filter = values(operands.get(operands.size() - 1));
            operands = operands.subList(0, operands.size() - 1);
        }
        List<Vector> arguments = operands.stream().map(this::values).toList();
        return new Call(FramedFunction.inner(call), call.getType(), RexUtil.types(operands), arguments, filter);
    }

    private Vector values(RexNode operand) {
        if (operand instanceof RexInputRef reference) {
            return column(reference.getIndex());
        }
        Vector values = new Vector(Layout.of(operand.getType()), to - from);
        Object constant = ConstantValues.evaluate(operand, context);
        for (int row = 0; row < to - from; row++) {
            values.set(row, constant);
        }
        return values;
    }

    Vector column(int index) {
        Vector source = sorted.rows().columns[index];
        Vector values = new Vector(source.layout, to - from);
        values.gather(source, sorted.order(), from, 0, to - from);
        return values;
    }
}
