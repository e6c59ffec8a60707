package dev.tufa.execution.operator;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.tufa.execution.codegen.Fragment;
import dev.tufa.execution.codegen.KernelCache;
import dev.tufa.execution.codegen.KernelWriter;
import dev.tufa.execution.codegen.Step;
import dev.tufa.execution.join.BuildKeys;
import dev.tufa.execution.join.JoinSpec;
import dev.tufa.execution.join.JoinTable;
import dev.tufa.execution.runtime.Consumer;
import dev.tufa.execution.runtime.Context;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.execution.runtime.Profile;
import dev.tufa.execution.runtime.Reservation;
import dev.tufa.execution.runtime.Sink;
import dev.tufa.execution.runtime.Slot;
import dev.tufa.execution.runtime.Spilling;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.table.KeyFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * Filters, projections and join probes, fused into one generated loop over a source. It builds its joins' tables first,
 * the last join's before the others, whose inputs that one's keys may then thin out.
 */
public final class Pipeline implements Operator {
    /**
     * A join of a pipeline. One whose build rows follow the probes has to be the last stage.
     *
     * @param keySlots by build column, where scans expect its values
     * @param reuse set if the table is the same each time that a loop runs the pipeline
     */
    public record Join(
            JoinSpec spec,
            Operator build,
            Map<Integer, Slot<BuildKeys>> keySlots,
            @Nullable Slot<JoinTable> reuse) {}

    /** A step, and its join if it is a probe. */
    public record Stage(Step step, @Nullable Join join) {}

    private record Built(Context context, List<JoinTable> tables) {}

    private final Operator source;
    private final List<RelDataType> sourceTypes;
    private final List<Stage> stages;
    private final List<Join> joins = new ArrayList<>();
    private final Fragment fragment;
    private final KernelCache kernels;
    private final Supplier<Operator> unfused = Suppliers.memoize(this::splitAtJoins);

    public Pipeline(Operator source, List<RelDataType> sourceTypes, List<Stage> stages, KernelCache kernels) {
        this.source = source;
        this.sourceTypes = sourceTypes;
        this.stages = List.copyOf(stages);
        this.kernels = kernels;
        for (Stage stage : stages) {
            if (stage.join != null) {
                joins.add(stage.join);
            }
        }
        fragment = KernelWriter.emitting(sourceTypes, Lists.transform(this.stages, Stage::step));
    }

    @Override
    public void run(Context context, Consumer consumer) {
        List<Operator> builds = Lists.transform(joins, Join::build);
        if (joins.size() == 1 && stages.get(0).join != null) {
            runOneJoin(context, source, builds.get(0), consumer, 0);
        } else if (!tryRun(context, source, builds, consumer, joins.isEmpty() ? null : this)) {
            unfused.get().run(context, consumer);
        }
    }

    /** A join whose table does not fit is done part by part, after both sides have been split on disk. */
    private void runOneJoin(Context context, Operator probe, Operator build, Consumer consumer, int depth) {
        JoinSpec spec = joins.get(0).spec;
        boolean canSplit = spec.canPartition() && depth < Spilling.MAX_DEPTH;
        if (!tryRun(context, probe, List.of(build), consumer, canSplit ? probe : null)) {
            Spilling.forEachPartition(
                    context,
                    List.of(
                            new Spilling.Input(
                                    build, spec.buildTypes(), Lists.transform(spec.keys(), JoinSpec.Key::build)),
                            new Spilling.Input(
                                    probe, spec.probeTypes(), Lists.transform(spec.keys(), JoinSpec.Key::probe))),
                    depth,
                    parts -> runOneJoin(context, parts.get(1), parts.get(0), consumer, depth + 1));
        }
    }

    /**
     * Returns false, having passed no row on, if the tables do not fit.
     *
     * @param attempt names the attempt for {@link Context#tryInMemory}; null if there is no other way
     */
    private boolean tryRun(
            Context context, Operator probe, List<Operator> builds, Consumer consumer, @Nullable Operator attempt) {
        try (Reservation memory = context.reserve("a hash join")) {
            Supplier<Built> build = () -> build(context, builds, memory);
            Built built = attempt == null ? build.get() : context.tryInMemory(attempt, build);
            if (built != null && built.tables.size() == joins.size()) {
                probe(built.context, probe, built.tables, consumer);
            }
            return built != null;
        }
    }

    /** Stops short at an empty table that leaves the pipeline with no rows. */
    private Built build(Context start, List<Operator> builds, Reservation memory) {
        Context context = start;
        List<JoinTable> tables = new ArrayList<>();
        for (int i = joins.size() - 1; i >= 0; i--) {
            Join join = joins.get(i);
            Operator rows = builds.get(i);
            JoinTable table = join.reuse == null || rows != join.build
                    ? JoinTable.build(context, rows, join.spec, memory)
                    : context.shared(
                            join.reuse, own -> JoinTable.build(own, rows, join.spec, own.reserve("a hash join")));
            if (table.isEmpty() && join.spec.dropsUnmatchedProbeRows() && !hasLaterBuildRows(i)) {
                break;
            }
            tables.add(0, table);
            for (Map.Entry<Integer, Slot<BuildKeys>> offer : join.keySlots.entrySet()) {
                Supplier<KeyFilter> filter = Suppliers.memoize(() -> table.keyFilter(offer.getKey()));
                context = context.with(offer.getValue(), new BuildKeys(table.rows().size - 1, filter));
            }
        }
        return new Built(context, tables);
    }

    private boolean hasLaterBuildRows(int join) {
        return join < joins.size() - 1 && joins.get(joins.size() - 1).spec.buildRows() != JoinSpec.BuildRows.NONE;
    }

    private void probe(Context context, Operator probe, List<JoinTable> tables, Consumer consumer) {
        List<Profile.Cell> cells = fragment.counters().stream()
                .flatMap(List::stream)
                .map(context::cell)
                .toList();
        cells.forEach(cell -> cell.starts.increment());
        Supplier<Fragment.Bound> bound = Suppliers.memoize(() -> fragment.bind(context, kernels));
        List<Batch> joined = tables.stream().map(JoinTable::rows).toList();
        probe.run(context, lane -> Sink.lazily(() -> bound.get().open(tables, joined, consumer.open(lane))::run));
        cells.forEach(cell -> cell.completions.increment());
        if (!joins.isEmpty() && joins.get(joins.size() - 1).spec.buildRows() != JoinSpec.BuildRows.NONE) {
            tables.get(tables.size() - 1).emitBuildRows(context, consumer);
        }
    }

    /** The same work as a chain of pipelines that each start with their only join, and so can spill. */
    private Operator splitAtJoins() {
        Operator chain = source;
        List<RelDataType> types = sourceTypes;
        for (int start = 0, end = 1; end <= stages.size(); end++) {
            if (end == stages.size() || stages.get(end).join != null) {
                Pipeline part = new Pipeline(chain, types, stages.subList(start, end), kernels);
                chain = part;
                types = part.outputTypes();
                start = end;
            }
        }
        return chain;
    }

    public List<RelDataType> outputTypes() {
        return fragment.outputTypes();
    }
}
