package dev.tufa.execution.compile;

import dev.tufa.enforcers.Exchange;
import dev.tufa.enforcers.PhysicalRel;
import dev.tufa.enforcers.PhysicalSort;
import dev.tufa.execution.codegen.KernelCache;
import dev.tufa.execution.join.BuildKeys;
import dev.tufa.execution.join.JoinSpec;
import dev.tufa.execution.operator.ApplyToRows;
import dev.tufa.execution.operator.ConstantRows;
import dev.tufa.execution.operator.FanOut;
import dev.tufa.execution.operator.FetchRows;
import dev.tufa.execution.operator.LimitRows;
import dev.tufa.execution.operator.PartitionWise;
import dev.tufa.execution.operator.Pick;
import dev.tufa.execution.operator.Pipeline;
import dev.tufa.execution.operator.ReadShared;
import dev.tufa.execution.operator.ReadSlot;
import dev.tufa.execution.operator.Recurse;
import dev.tufa.execution.operator.ScanTable;
import dev.tufa.execution.operator.UnnestRows;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.execution.runtime.Slot;
import dev.tufa.execution.sort.Cutoff;
import dev.tufa.execution.sort.RowOrder;
import dev.tufa.execution.sort.SortRows;
import dev.tufa.execution.window.WindowRows;
import dev.tufa.rules.physical.Apply;
import dev.tufa.rules.physical.IndexScan;
import dev.tufa.rules.physical.Limit;
import dev.tufa.rules.physical.PhysicalAggregate;
import dev.tufa.rules.physical.PhysicalExpand;
import dev.tufa.rules.physical.PhysicalFilter;
import dev.tufa.rules.physical.PhysicalJoin;
import dev.tufa.rules.physical.PhysicalProject;
import dev.tufa.rules.physical.PhysicalRecursiveUnion;
import dev.tufa.rules.physical.PhysicalScan;
import dev.tufa.rules.physical.PhysicalUnnest;
import dev.tufa.rules.physical.PhysicalValues;
import dev.tufa.rules.physical.PhysicalWindow;
import dev.tufa.rules.physical.PhysicalWorkTableScan;
import dev.tufa.rules.physical.RemoteScan;
import dev.tufa.rules.physical.SeekJoin;
import dev.tufa.rules.physical.SharedScan;
import dev.tufa.rules.physical.TopN;
import dev.tufa.rules.physical.UnionAll;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Turns a physical plan into operators, fusing what streams. Threads share memory, so an exchange is no work at all
 * unless {@code partitions} is set; then rows really are split, and what relies on that runs partition by partition.
 */
public final class PlanCompiler {
    private final KernelCache kernels;
    final Partitioning partitioning;
    private final OuterReferences outerReferences = new OuterReferences();
    private final Map<PhysicalRel, Operator> shared = new HashMap<>();
    private final Set<Slot<?>> takenOffers = new HashSet<>();
    private final Set<Integer> thinnedNodes = new HashSet<>();

    /** Null when only a part of a plan is compiled. */
    private @Nullable PhysicalRel top;

    /** How many loops, of a recursion or an apply, are around the node being compiled. */
    private int loops;

    /** @param partitions 0 unless the user has set it */
    public PlanCompiler(KernelCache kernels, int partitions) {
        this.kernels = kernels;
        this.partitioning = new Partitioning(partitions > 1);
    }

    public Operator compile(PhysicalRel root) {
        return compile(root, KeyOffers.NONE);
    }

    /** The nodes whose rows a join above them may thin out. */
    public Set<Integer> thinnedNodes() {
        return thinnedNodes;
    }

    static List<RelDataType> types(PhysicalRel node) {
        return RelOptUtil.getFieldTypeList(node.getRowType());
    }

    public Operator compile(PhysicalRel node, KeyOffers offers) {
        return flow(node, offers).close();
    }

    private Flow flow(PhysicalRel node, KeyOffers offers) {
        return node instanceof PhysicalProject project
                ? project(project, project.expressions(), offers)
                : counted(uncounted(node, offers), node, offers);
    }

    Flow counted(Flow flow, PhysicalRel node, KeyOffers offers) {
        if (offers.list().stream().anyMatch(offer -> takenOffers.contains(offer.slot()))) {
            thinnedNodes.add(node.getId());
        }
        return flow.counted();
    }

    private Flow uncounted(PhysicalRel node, KeyOffers offers) {
        if (node instanceof PhysicalScan scan) {
            return scan(scan, offers, ImmutableBitSet.range(scan.columns().size()));
        } else if (node instanceof PhysicalFilter filter) {
            return flow(node.input(0), offers).towards(node).filter(RelOptUtil.conjunctions(filter.condition()));
        } else if (node instanceof SeekJoin join) {
            return new Flow(kernels, new SeekCompiler(this, kernels, join).compile(offers), node);
        } else if (node instanceof PhysicalJoin join) {
            return join(join, offers);
        } else if (node instanceof Exchange exchange && !partitioning.moves(exchange)) {
            return flow(node.input(0), offers).towards(node);
        }
        return new Flow(kernels, operator(node, offers), node);
    }

    private Operator operator(PhysicalRel node, KeyOffers offers) {
        if (node instanceof Precompiled leaf) {
            return leaf.operator();
        } else if (node instanceof PhysicalValues values) {
            return new ConstantRows(node.getRowType(), values.tuples());
        } else if (node instanceof RemoteScan scan) {
            FetchRows fetch = FetchRows.of(scan, offers.list());
            fetch.joinKeys().forEach(offer -> takenOffers.add(offer.slot()));
            return fetch;
        } else if (node instanceof Exchange exchange) {
            return partitioning.exchange(exchange, compile(node.input(0), offers));
        } else if (node instanceof PhysicalAggregate aggregate) {
            return new AggregateCompiler(this, kernels).compile(aggregate, offers);
        } else if (node instanceof PhysicalSort) {
            return partitioning.perPartition(
                    node,
                    compile(node.input(0), offers),
                    types(node),
                    rows -> new SortRows(rows, types(node), order(node)));
        } else if (node instanceof TopN topN) {
            return topN(topN);
        } else if (node instanceof Limit limit) {
            return new LimitRows(compile(node.input(0)), limit.offset(), limit.fetch());
        } else if (node instanceof UnionAll) {
            return union(node, offers);
        } else if (node instanceof PhysicalExpand expand) {
            return expand(expand);
        } else if (node instanceof PhysicalWindow window) {
            return window(window, offers);
        } else if (node instanceof PhysicalUnnest unnest) {
            return new UnnestRows(compile(node.input(0)), unnest.calls(), unnest.ordinality());
        } else if (node instanceof SharedScan scan) {
            return shared(scan.source());
        } else if (node instanceof PhysicalWorkTableScan scan) {
            return new ReadSlot(new Slot<>(scan.workTableId()));
        } else if (node instanceof PhysicalRecursiveUnion union) {
            Slot<Operator> workTable = new Slot<>(union.workTableId());
            return new Recurse(compile(node.input(0)), inLoop(node.input(1)), types(node), union.all(), workTable);
        } else if (node instanceof Apply apply) {
            PhysicalRel inner = node.input(1);
            boolean outer = apply.type() == JoinRelType.LEFT;
            return new ApplyToRows(compile(node.input(0)), inLoop(inner), types(inner), apply.variable(), outer);
        }
        throw new IllegalArgumentException("No operator for " + node.getRelTypeName());
    }

    /** A projection node, which yields the given expressions over its input; they need not be its own. */
    Flow project(PhysicalProject node, List<RexNode> expressions, KeyOffers offers) {
        Flow input = columnsOf(node.input(0), expressions, offers.throughProject(node.expressions()));
        return counted(input.towards(node).project(expressions, types(node.input(0))), node, offers);
    }

    /** A node whose rows only the expressions read. A scan need not decode the columns that only it filters on. */
    Flow columnsOf(PhysicalRel node, List<RexNode> expressions, KeyOffers offers) {
        return node instanceof PhysicalScan scan
                ? counted(scan(scan, offers, RelOptUtil.InputFinder.bits(expressions, null)), scan, offers)
                : flow(node, offers);
    }

    private Flow scan(PhysicalScan scan, KeyOffers offers, ImmutableBitSet wanted) {
        // An index takes no filters.
        List<ScanTable.KeySource> keys = scan instanceof IndexScan
                ? List.of()
                : offers.map(scan.columns()::get).list();
        keys.forEach(offer -> takenOffers.add(offer.slot()));
        return new ScanCompiler(kernels)
                .compile(
                        scan,
                        wanted,
                        (table, columns, filters, screen, route) ->
                                partitioning.scan(scan, new ScanTable(table, columns, filters, screen, keys, route)));
    }

    private Flow join(PhysicalJoin node, KeyOffers offers) {
        JoinSpec spec = JoinSpec.of(node);
        boolean reusable =
                loops > 0 && spec.buildRows() == JoinSpec.BuildRows.NONE && outerReferences.isInvariant(node.build());
        Operator build = compile(node.build(), reusable ? KeyOffers.NONE : offers.throughJoin(node, node.buildSide()));
        KeyOffers probeOffers = offers.throughJoin(node, node.buildSide().other());
        if (partitioning.isSplit(node.probe())) {
            return new Flow(kernels, joinPerPartition(node, spec, build, compile(node.probe(), probeOffers)), node);
        }
        Map<Integer, Slot<BuildKeys>> keySlots = new HashMap<>();
        for (JoinSpec.Key key : spec.filteringKeys()) {
            probeOffers = probeOffers.plus(key.probe(), keySlots.computeIfAbsent(key.build(), column -> Slot.fresh()));
        }
        Flow flow = flow(node.probe(), probeOffers)
                .probe(node, new Pipeline.Join(spec, build, keySlots, reusable ? Slot.fresh() : null));
        return spec.buildRows() == JoinSpec.BuildRows.NONE ? flow : new Flow(kernels, flow.close(), node);
    }

    private Operator joinPerPartition(PhysicalJoin node, JoinSpec spec, Operator build, Operator probe) {
        PartitionWise.Input probes = new PartitionWise.Input(probe, spec.probeTypes(), Slot.fresh());
        PartitionWise.Input builds = new PartitionWise.Input(build, spec.buildTypes(), Slot.fresh());
        boolean broadcast = !partitioning.isSplit(node.build());
        Operator buildRows =
                broadcast ? new ReadShared(build, spec.buildTypes(), Slot.fresh()) : new ReadSlot(builds.slot());
        Operator body = new Flow(kernels, new ReadSlot(probes.slot()), node)
                .withTypes(spec.probeTypes())
                .probe(node, new Pipeline.Join(spec, buildRows, Map.of(), null))
                .close();
        return new PartitionWise(
                broadcast ? List.of(probes) : List.of(builds, probes), body, partitioning.count(node.probe()));
    }

    private Operator union(PhysicalRel node, KeyOffers offers) {
        FanOuts.Choice choice = partitioning.isReal() || top == null ? null : FanOuts.choose(top, node);
        Slot<FanOut.Pass> pass = Slot.fresh();
        Operator source = choice == null ? null : compile(choice.source());
        if (choice != null && source != null) {
            shared.put(
                    choice.source(),
                    new FanOut.Tap(new ReadShared(source, types(choice.source()), Slot.fresh()), pass));
        }
        List<Operator> branches = node.inputs().stream()
                .map(input -> compile(input, offers.throughUnion()))
                .toList();
        return choice != null && source != null
                ? new FanOut(source, branches, choice.branches(), types(node), pass)
                : (context, consumer) -> branches.forEach(branch -> branch.run(context, consumer));
    }

    /** Compiles a whole plan, all of whose rows are wanted. */
    public Operator compileWhole(PhysicalRel root) {
        top = root;
        return compile(root);
    }

    private Operator topN(TopN node) {
        RowOrder order = order(node);
        Slot<Cutoff> cutoff = Slot.fresh();
        int first = order.keys().get(0).column();
        KeyOffers offers = Cutoff.suits(types(node).get(first)) ? KeyOffers.NONE.plus(first, cutoff) : KeyOffers.NONE;
        return LimitRows.first(compile(node.input(0), offers), types(node), order, cutoff, node.offset(), node.fetch());
    }

    private Operator window(PhysicalWindow node, KeyOffers offers) {
        PhysicalRel input = node.input(0);
        ImmutableBitSet keys = node.groups().get(0).keys;
        Operator rows = compile(input, offers.mapWholeKeys(column -> keys.get(column) ? column : -1));
        return partitioning.perPartition(
                input,
                rows,
                types(input),
                source -> WindowTotals.suits(node)
                        ? WindowTotals.compile(node, source, kernels)
                        : new WindowRows(source, types(input), node.groups()));
    }

    private Operator expand(PhysicalExpand node) {
        List<RexNode> computed = Flow.references(types(node.input(0)));
        List<List<RexNode>> picks = new ArrayList<>();
        for (List<RexNode> projection : node.projections()) {
            List<RexNode> pick = new ArrayList<>();
            for (RexNode expression : projection) {
                if (!Pick.canPick(expression) && !computed.contains(expression)) {
                    computed.add(expression);
                }
                pick.add(
                        Pick.canPick(expression)
                                ? expression
                                : new RexInputRef(computed.indexOf(expression), expression.getType()));
            }
            picks.add(pick);
        }
        Flow input = flow(node.input(0), KeyOffers.NONE).towards(node).project(computed, types(node.input(0)));
        return new Pick(input.close(), picks);
    }

    private Operator shared(PhysicalRel source) {
        Operator reader = shared.get(source);
        if (reader == null) {
            reader = outerReferences.isInvariant(source)
                    ? new ReadShared(compile(source), types(source), Slot.fresh())
                    : compile(source);
            shared.put(source, reader);
        }
        return reader;
    }

    private Operator inLoop(PhysicalRel body) {
        loops++;
        Operator operator = compile(body);
        loops--;
        return operator;
    }

    private static RowOrder order(PhysicalRel node) {
        return RowOrder.of(node.order().getFieldCollations(), types(node));
    }
}
