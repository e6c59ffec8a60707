package dev.tufa.execution.compile;

import dev.tufa.enforcers.Exchange;
import dev.tufa.enforcers.PhysicalRel;
import dev.tufa.execution.aggregate.Grouping;
import dev.tufa.execution.aggregate.HashAggregation;
import dev.tufa.execution.aggregate.StreamAggregation;
import dev.tufa.execution.codegen.KernelCache;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.rules.physical.HashAggregate;
import dev.tufa.rules.physical.PhysicalAggregate;
import dev.tufa.rules.physical.PhysicalProject;
import dev.tufa.rules.physical.StreamAggregate;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/** Compiles an aggregate. Lanes always group on their own and then merge, so phases that share state are one operator. */
final class AggregateCompiler {
    private final PlanCompiler plan;
    private final KernelCache kernels;

    AggregateCompiler(PlanCompiler plan, KernelCache kernels) {
        this.plan = plan;
        this.kernels = kernels;
    }

    Operator compile(PhysicalAggregate node, KeyOffers offers) {
        boolean twoPhases = node instanceof HashAggregate hash && hash.sharesState();
        PhysicalAggregate first = twoPhases ? (PhysicalAggregate) node.input(0).input(0) : node;
        List<Integer> partialNodes =
                twoPhases ? List.of(first.getId(), node.input(0).getId()) : List.of();
        List<Integer> keys = first.keys();
        // Unless it is real, a shuffle here would only hide the projection or the scan below it.
        PhysicalRel input = first.input(0) instanceof Exchange exchange && !plan.partitioning.moves(exchange)
                ? exchange.input(0)
                : first.input(0);
        KeyOffers keyOffers = offers.mapWholeKeys(column -> column < keys.size() ? keys.get(column) : -1);

        List<RexNode> columns = Flow.references(PlanCompiler.types(input));
        AggregateInput parts = AggregateInput.split(
                input instanceof PhysicalProject project ? project.expressions() : columns, keys, node.calls());
        Flow flow;
        if (input instanceof PhysicalProject project && !Grouping.canCompute(parts.arguments(), node.calls())) {
            parts = AggregateInput.split(columns, keys, node.calls());
            flow = plan.project(project, project.expressions(), keyOffers)
                    .project(parts.columns(), PlanCompiler.types(input));
        } else {
            flow = input instanceof PhysicalProject project
                    ? plan.project(project, parts.columns(), keyOffers)
                    : plan.columnsOf(input, parts.columns(), keyOffers)
                            .project(parts.columns(), PlanCompiler.types(input));
        }
        Operator rows = (input == first.input(0)
                        ? flow
                        : plan.counted(flow.towards(first.input(0)), first.input(0), keyOffers))
                .close();

        Grouping grouping =
                new Grouping(parts.types(), parts.keys(), parts.arguments(), node.calls(), kernels, partialNodes);
        if (!twoPhases && plan.partitioning.isSplit(first.input(0))) {
            return plan.partitioning.perPartition(
                    input, rows, parts.types(), source -> new HashAggregation(source, grouping, node.rows(), false));
        }
        return node instanceof StreamAggregate stream
                ? new StreamAggregation(rows, grouping, stream.keepsOrder())
                : new HashAggregation(
                        rows, grouping, node.rows(), grouping.gainsFromSorting(input.rows(), node.rows()));
    }
}
