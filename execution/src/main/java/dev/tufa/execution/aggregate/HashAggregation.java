package dev.tufa.execution.aggregate;

import com.google.common.collect.Lists;
import dev.tufa.execution.codegen.CodeSize;
import dev.tufa.execution.codegen.Fragment;
import dev.tufa.execution.codegen.Frame;
import dev.tufa.execution.codegen.KernelCache;
import dev.tufa.execution.codegen.KernelWriter;
import dev.tufa.execution.codegen.Step;
import dev.tufa.execution.runtime.Batches;
import dev.tufa.execution.runtime.Consumer;
import dev.tufa.execution.runtime.Context;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.execution.runtime.PerLane;
import dev.tufa.execution.runtime.Reservation;
import dev.tufa.execution.runtime.Sink;
import dev.tufa.execution.runtime.Spilling;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/**
 * Groups rows. Each lane fills a table of its own: precompiled code numbers a batch's groups, then a generated loop
 * computes the arguments and updates the states. If memory runs out, the input is split on disk by its keys.
 */
public final class HashAggregation implements Operator {
    private static final int GROUPS_PER_MORSEL = 16 * Batch.MAX_ROWS;

    /**
     * What is aggregated.
     *
     * @param keys the input's key columns
     * @param arguments over the input, the row that the calls' arguments refer to
     */
    public record Spec(
            List<RelDataType> inputTypes,
            List<Integer> keys,
            List<RexNode> arguments,
            List<AggregateCall> calls,
            double expectedGroups) {}

    private final Operator input;
    private final Spec spec;
    private final StateLayout layout;
    private final List<Layout> keyLayouts;
    private final List<Fragment> updates = new ArrayList<>();
    private final KernelCache kernels;
    private final List<Integer> partialNodes;

    /** @param partialNodes the plan nodes whose rows are the groups of the lanes' own tables */
    public HashAggregation(Operator input, Spec spec, KernelCache kernels, List<Integer> partialNodes) {
        this.input = input;
        this.spec = spec;
        this.kernels = kernels;
        this.partialNodes = partialNodes;
        keyLayouts = spec.keys.stream()
                .map(key -> Layout.of(spec.inputTypes.get(key)))
                .toList();
        layout = new StateLayout(spec.calls, Lists.transform(spec.arguments, RexNode::getType), !spec.keys.isEmpty());
        for (Step update : layout.updateSteps()) {
            updates.add(KernelWriter.absorbing(spec.inputTypes, List.of(Step.project(spec.arguments), update)));
        }
    }

    /** Whether the arguments can be computed in the loop that updates the states; else they must be columns. */
    public static boolean canCompute(List<RexNode> arguments, List<AggregateCall> calls) {
        return calls.size() * 2 <= StateLayout.MEASURES_PER_KERNEL
                && arguments.stream().mapToInt(CodeSize::of).sum() <= CodeSize.KERNEL / 2;
    }

    @Override
    public void run(Context context, Consumer consumer) {
        aggregate(context, input, consumer, 0);
    }

    private void aggregate(Context context, Operator rows, Consumer consumer, int depth) {
        try (Reservation memory = context.reserve("an aggregate")) {
            Supplier<List<Remnant>> attempt = () -> merge(context, fill(context, rows, memory, depth));
            List<Remnant> groups = spec.keys.isEmpty() || depth == Spilling.MAX_DEPTH
                    ? attempt.get()
                    : context.tryInMemory(rows, attempt);
            if (groups != null) {
                emit(context, groups, consumer);
                return;
            }
        }
        Spilling.forEachPartition(
                context,
                List.of(new Spilling.Input(rows, spec.inputTypes, spec.keys)),
                depth,
                parts -> aggregate(context, parts.get(0), consumer, depth + 1));
    }

    private List<GroupTable> fill(Context context, Operator rows, Reservation memory, int depth) {
        List<Fragment.Bound> bound =
                updates.stream().map(update -> update.bind(context, kernels)).toList();
        double expected = depth == 0 ? spec.expectedGroups : 0;
        PerLane<GroupTable> tables = context.perLane(
                lane -> new GroupTable(keyLayouts, layout.wordStride(), layout.objectStride(), expected, memory));
        rows.run(context, lane -> {
            GroupTable table = tables.get(lane);
            int[] groups = new int[Batch.MAX_ROWS];
            List<Frame> frames = bound.stream()
                    .map(update -> update.open(List.of(table, groups), List.of(), null))
                    .toList();
            return batch -> {
                table.locate(Batches.select(batch, spec.keys), spec.keys.isEmpty() ? 1 : batch.size, groups);
                for (Frame frame : frames) {
                    frame.run(batch);
                }
            };
        });
        if (spec.keys.isEmpty()) {
            context.once(lane -> tables.get(lane).locate(new Vector[0], 1, new int[1]));
        }
        for (int node : partialNodes) {
            tables.all().forEach(table -> context.cell(node).rows.add(table.count()));
        }
        return tables.all();
    }

    /**
     * A run of a table's groups.
     *
     * @param merged which of them now live in another table, counted from the run's start
     */
    private record Remnant(GroupTable table, int from, int to, BitSet merged) {
        static List<Remnant> of(GroupTable table) {
            List<Remnant> runs = new ArrayList<>();
            for (int from = 0; from < table.count(); from += GROUPS_PER_MORSEL) {
                runs.add(new Remnant(table, from, Math.min(table.count(), from + GROUPS_PER_MORSEL), new BitSet()));
            }
            return runs;
        }

        /** Passes on the groups that are left, a batch's worth at a time. */
        void forEachBatch(java.util.function.ObjIntConsumer<int[]> action) {
            int[] groups = new int[Math.min(to - from, Batch.MAX_ROWS)];
            int count = 0;
            for (int i = merged.nextClearBit(0); i < to - from; i = merged.nextClearBit(i + 1)) {
                groups[count++] = from + i;
                if (count == groups.length) {
                    action.accept(groups, count);
                    count = 0;
                }
            }
            if (count > 0) {
                action.accept(groups, count);
            }
        }
    }

    /**
     * Merges each table into the largest. A table holds a key once, so its groups can be looked up and merged in
     * parallel without locks. Those not found are added; those of the last table need not be, and stay where they are.
     */
    private List<Remnant> merge(Context context, List<GroupTable> tables) {
        if (tables.isEmpty()) {
            return List.of();
        }
        tables.sort(Comparator.comparingInt(GroupTable::count).reversed());
        GroupTable target = tables.get(0);
        List<Remnant> rest = List.of();
        for (GroupTable table : tables.subList(1, tables.size())) {
            for (Remnant left : rest) {
                context.once(lane -> mergeRun(left, target, true));
            }
            List<Remnant> runs = Remnant.of(table);
            context.forEachMorsel(runs.size(), (lane, run) -> mergeRun(runs.get(run), target, false));
            rest = runs;
        }
        List<Remnant> all = Remnant.of(target);
        all.addAll(rest);
        return all;
    }

    private void mergeRun(Remnant run, GroupTable target, boolean addNew) {
        int capacity = Math.min(run.to - run.from, Batch.MAX_ROWS);
        Batch keys = Batch.allocate(keyLayouts, capacity);
        int[] targets = new int[capacity];
        run.forEachBatch((groups, count) -> {
            Batches.gather(run.table.keys.stored, groups, 0, count, keys);
            if (addNew) {
                target.locate(keys.columns, count, targets);
            } else {
                target.find(keys.columns, count, targets);
            }
            int found = 0;
            for (int i = 0; i < count; i++) {
                if (targets[i] >= 0) {
                    run.merged.set(groups[i] - run.from);
                    groups[found] = groups[i];
                    targets[found++] = targets[i];
                }
            }
            layout.merge(target, targets, run.table, groups, found);
        });
    }

    private void emit(Context context, List<Remnant> runs, Consumer consumer) {
        PerLane<Sink> sinks = context.perLane(consumer::open);
        context.forEachMorsel(runs.size(), (lane, morsel) -> {
            Remnant run = runs.get(morsel);
            int capacity = Math.min(run.to - run.from, Batch.MAX_ROWS);
            Batch keys = Batch.allocate(keyLayouts, capacity);
            Batch results = Batch.allocate(layout.resultLayouts(), capacity);
            run.forEachBatch((groups, count) -> {
                Batches.gather(run.table.keys.stored, groups, 0, count, keys);
                layout.finish(run.table, groups, count, results);
                sinks.get(lane).accept(Batches.concat(keys.columns, results.columns, count));
            });
        });
    }
}
