package dev.tufa.execution.compile;

import dev.tufa.execution.aggregate.Grouping;
import dev.tufa.execution.aggregate.HashAggregation;
import dev.tufa.execution.codegen.KernelCache;
import dev.tufa.execution.join.JoinSpec;
import dev.tufa.execution.operator.Buffered;
import dev.tufa.execution.operator.Pipeline;
import dev.tufa.execution.operator.ReadSlot;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.execution.runtime.Slot;
import dev.tufa.functions.aggregate.Spread;
import dev.tufa.rules.physical.HashJoin;
import dev.tufa.rules.physical.PhysicalWindow;
import dev.tufa.spi.rex.FramedFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.util.Util;

/**
 * Compiles a window whose calls all aggregate whole partitions, such as {@code sum(x) OVER (PARTITION BY k)}. The rows
 * are grouped and then joined to their groups, so nothing is sorted and no partition has to fit in memory.
 */
final class WindowTotals {
    private WindowTotals() {}

    static boolean suits(PhysicalWindow node) {
        return node.groups().stream()
                .allMatch(group -> group.keys.cardinality() <= JoinSpec.MAX_KEYS
                        && spansPartition(group)
                        && group.aggCalls.stream().allMatch(WindowTotals::ignoresOrder));
    }

    private static boolean spansPartition(Window.Group group) {
        // With no order all rows are peers, and a RANGE frame holds its row's peers.
        boolean allPeers = !group.isRows && group.orderKeys.getKeys().isEmpty();
        return group.exclude == RexWindowExclusion.EXCLUDE_NO_OTHER
                && (group.lowerBound.isUnboundedPreceding() || (allPeers && group.lowerBound.isCurrentRow()))
                && (group.upperBound.isUnboundedFollowing() || (allPeers && group.upperBound.isCurrentRow()));
    }

    private static boolean ignoresOrder(Window.RexWinAggCall call) {
        SqlAggFunction function = FramedFunction.inner(call);
        boolean commutes = switch (function.getKind()) {
            case COUNT, SUM, AVG, MIN, MAX -> true;
            default -> Spread.named(function.getName()) != null;
        };
        return commutes && !call.distinct && !call.ignoreNulls;
    }

    static Operator compile(PhysicalWindow node, Operator input, KernelCache kernels) {
        List<RelDataType> types = PlanCompiler.types(node.input(0));
        List<Integer> keys = node.groups().get(0).keys.asList();
        List<RexNode> operands = Flow.references(types);
        List<AggregateCall> calls = new ArrayList<>();
        node.groups().forEach(group -> group.aggCalls.forEach(call -> calls.add(aggregate(call, operands))));

        Slot<Operator> slot = Slot.fresh();
        Operator rows = new ReadSlot(slot);
        Operator totals =
                new HashAggregation(rows, new Grouping(types, keys, operands, calls, kernels, List.of()), 0, false);

        List<RelDataType> totalTypes = new ArrayList<>(Util.select(types, keys));
        calls.forEach(call -> totalTypes.add(call.getType()));
        List<JoinSpec.Key> sameKeys = new ArrayList<>();
        keys.forEach(key -> sameKeys.add(new JoinSpec.Key(key, sameKeys.size(), HashJoin.Nulls.MATCH_NULL)));
        JoinSpec spec = JoinSpec.inner(types, totalTypes, sameKeys);

        List<RelDataType> joined = new ArrayList<>(types);
        joined.addAll(totalTypes);
        List<RexNode> output = Flow.references(joined);
        output.subList(types.size(), types.size() + keys.size()).clear();
        Operator body = new Flow(kernels, rows, node)
                .withTypes(types)
                .probe(node, new Pipeline.Join(spec, totals, Map.of(), null))
                .project(output, joined)
                .close();
        return new Buffered(input, types, slot, body);
    }

    /** @param operands what aggregate calls refer to by position; this call's are added if they are new */
    private static AggregateCall aggregate(Window.RexWinAggCall call, List<RexNode> operands) {
        List<Integer> arguments = new ArrayList<>();
        for (RexNode operand : call.getOperands()) {
            if (!operands.contains(operand)) {
                operands.add(operand);
            }
            arguments.add(operands.indexOf(operand));
        }
        int filter = FramedFunction.isFiltered(call) ? arguments.remove(arguments.size() - 1) : -1;
        return AggregateCall.create(
                FramedFunction.inner(call),
                false,
                false,
                false,
                List.of(),
                arguments,
                filter,
                null,
                RelCollations.EMPTY,
                call.getType(),
                null);
    }
}
