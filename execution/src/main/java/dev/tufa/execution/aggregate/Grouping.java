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
import dev.tufa.execution.sort.RowOrder;
import dev.tufa.execution.sort.SortedRows;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/**
 * One aggregate's work on group tables: filling, merging and reading them. To fill one, precompiled code numbers a
 * batch's groups, then a generated loop computes the arguments and updates the states.
 */
public final class Grouping {
    private static final int GROUPS_BEYOND_CACHE = 50_000;
    private static final int ROWS_TO_REVISIT_GROUP = 4;

    private final List<RelDataType> inputTypes;
    private final List<Integer> keys;
    private final StateLayout layout;
    private final List<Layout> keyLayouts;
    private final List<Fragment> updates = new ArrayList<>();
    private final KernelCache kernels;
    private final List<Integer> partialNodes;

    /**
     * @param keys the input's key columns
     * @param arguments over the input, the row that the calls' arguments refer to
     * @param partialNodes the plan nodes whose rows are the groups that lanes have made on their own
     */
    public Grouping(
            List<RelDataType> inputTypes,
            List<Integer> keys,
            List<RexNode> arguments,
            List<AggregateCall> calls,
            KernelCache kernels,
            List<Integer> partialNodes) {
        this.inputTypes = inputTypes;
        this.keys = keys;
        this.kernels = kernels;
        this.partialNodes = partialNodes;
        keyLayouts = keys.stream().map(key -> Layout.of(inputTypes.get(key))).toList();
        layout = new StateLayout(calls, Lists.transform(arguments, RexNode::getType), !keys.isEmpty());
        for (Step update : layout.updateSteps()) {
            updates.add(KernelWriter.absorbing(inputTypes, List.of(Step.project(arguments), update)));
        }
    }

    /** Whether the arguments can be computed in the loop that updates the states; else they must be columns. */
    public static boolean canCompute(List<RexNode> arguments, List<AggregateCall> calls) {
        return calls.size() * 2 <= StateLayout.MEASURES_PER_KERNEL
                && arguments.stream().mapToInt(CodeSize::of).sum() <= CodeSize.KERNEL / 2;
    }

    boolean hasKeys() {
        return !keys.isEmpty();
    }

    /**
     * Whether a table fills faster from sorted rows. An accumulator that keeps values is a chain of objects, so among many
     * groups each row waits for several cache misses. Only numbers sort in less time than that.
     */
    public boolean gainsFromSorting(double rows, double groups) {
        return layout.keepsValues()
                && groups >= GROUPS_BEYOND_CACHE
                && rows >= groups * ROWS_TO_REVISIT_GROUP
                && !keyLayouts.contains(Layout.OBJECT);
    }

    Operator sorted(Operator rows) {
        RowOrder order = RowOrder.of(Lists.transform(keys, RelFieldCollation::new), inputTypes);
        return (context, consumer) -> {
            try (Reservation memory = context.reserve("an aggregate")) {
                SortedRows.of(context, rows, inputTypes, order, memory).run(context, consumer);
            }
        };
    }

    Spilling.Input byKeys(Operator rows) {
        return new Spilling.Input(rows, inputTypes, keys);
    }

    GroupTable newTable(Context context, double expectedGroups, Reservation memory) {
        return new GroupTable(
                keyLayouts,
                layout.wordStride(),
                layout.objectStride(),
                expectedGroups,
                memory,
                context::checkCancelled);
    }

    List<Fragment.Bound> bind(Context context) {
        return updates.stream().map(update -> update.bind(context, kernels)).toList();
    }

    /** Adds batches to a table. */
    Sink updater(GroupTable table, List<Fragment.Bound> bound) {
        int[] groups = new int[Batch.MAX_ROWS];
        List<Frame> frames = bound.stream()
                .map(update -> update.open(List.of(table, groups), List.of(), null))
                .toList();
        return batch -> {
            table.locate(Batches.select(batch, keys), keys.isEmpty() ? 1 : batch.size, groups);
            for (Frame frame : frames) {
                frame.run(batch);
            }
        };
    }

    void countPartial(Context context, long groups) {
        partialNodes.forEach(node -> context.cell(node).rows.add(groups));
    }

    /**
     * Merges each table into the largest. A table holds a key once, so its groups can be looked up and merged in
     * parallel without locks. Those not found are added; those of the last table need not be, and stay where they are.
     */
    List<GroupRun> merge(Context context, List<GroupTable> tables) {
        if (tables.isEmpty()) {
            return List.of();
        }
        tables.forEach(table -> countPartial(context, table.count()));
        tables.sort(Comparator.comparingInt(GroupTable::count).reversed());
        GroupTable target = tables.get(0);
        List<GroupRun> rest = List.of();
        for (GroupTable table : tables.subList(1, tables.size())) {
            for (GroupRun left : rest) {
                context.once(lane -> move(left, target, true));
            }
            List<GroupRun> runs = GroupRun.of(table);
            context.forEachMorsel(runs.size(), (lane, run) -> move(runs.get(run), target, false));
            rest = runs;
        }
        List<GroupRun> all = GroupRun.of(target);
        all.addAll(rest);
        return all;
    }

    /** Merges a run's groups into those of a table with the same keys, and if {@code addNew}, adds the others. */
    void move(GroupRun run, GroupTable target, boolean addNew) {
        Batch keyValues = Batch.allocate(keyLayouts, run.batchSize());
        int[] targets = new int[run.batchSize()];
        run.forEachBatch((groups, count) -> {
            Batches.gather(run.table().keys.stored, groups, 0, count, keyValues);
            if (addNew) {
                target.locate(keyValues.columns, count, targets);
            } else {
                target.find(keyValues.columns, count, targets);
            }
            int found = 0;
            for (int i = 0; i < count; i++) {
                if (targets[i] >= 0) {
                    run.moved().set(groups[i] - run.from());
                    groups[found] = groups[i];
                    targets[found++] = targets[i];
                }
            }
            layout.merge(target, targets, run.table(), groups, found);
        });
    }

    void emit(Context context, List<GroupRun> runs, Consumer consumer) {
        PerLane<Sink> sinks = context.perLane(consumer::open);
        context.forEachMorsel(runs.size(), (lane, morsel) -> emit(runs.get(morsel), sinks.get(lane)));
    }

    void emit(GroupRun run, Sink sink) {
        Batch keyValues = Batch.allocate(keyLayouts, run.batchSize());
        Batch results = Batch.allocate(layout.resultLayouts(), run.batchSize());
        run.forEachBatch((groups, count) -> {
            Batches.gather(run.table().keys.stored, groups, 0, count, keyValues);
            layout.finish(run.table(), groups, count, results);
            sink.accept(Batches.concat(keyValues.columns, results.columns, count));
        });
    }
}
