package dev.tufa.rules.physical;

import dev.tufa.cost.Cost;
import dev.tufa.cost.Size;
import dev.tufa.enforcers.Exchange;
import dev.tufa.enforcers.Memo;
import dev.tufa.enforcers.Network;
import dev.tufa.enforcers.PhysicalRel;
import dev.tufa.metadata.Estimator;
import dev.tufa.rules.physical.KeyFilters.Filter;
import dev.tufa.rules.physical.PhysicalJoin.Side;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.util.Util;

/**
 * Works out what really crosses each exchange of a finished cluster plan. The search lets a join's keys thin out only
 * the exchange right below it, but they reach every exchange that their column passes through.
 */
final class Traffic {
    /** The nearest joins' filters are kept, so that a deep plan takes linear time. */
    private static final int MAX_FILTERS = 32;

    private final Memo memo;
    private final KeyFilters keyFilters;
    private final Map<Exchange, Double> shares = new HashMap<>();
    private final Map<Exchange, Double> filterBytes = new HashMap<>();

    Traffic(PhysicalRel root, Memo memo, Estimator estimator) {
        this.memo = memo;
        this.keyFilters = new KeyFilters(memo, estimator);
        visit(root, List.of());
    }

    /** The share of an exchange's rows that cross it. */
    double passing(Exchange exchange) {
        return shares.getOrDefault(exchange, 1.0);
    }

    HashJoin withFilters(HashJoin join) {
        return join.filtering(KeyFilters.shares(keyFilters.of(join)));
    }

    /** An exchange's cost, with the bytes of the rows that pass its filters, and of those filters. */
    Cost cost(Exchange exchange) {
        Cost planned = exchange.ownCost();
        Double share = shares.get(exchange);
        if (share == null) {
            return planned;
        }
        Network network = memo.network();
        Size all = network.packed(exchange.estimate());
        Size sent = new Size(all.rows() * share, all.width());
        double bytes = filterBytes.getOrDefault(exchange, 0.0)
                + (exchange.kind() == Exchange.Kind.BROADCAST
                        ? network.broadcast(sent).network()
                        : sent.bytes());
        double total = planned.total()
                + (bytes - planned.network()) * memo.target().profile().networkWeight();
        return new Cost(
                planned.cpu(), planned.io(), planned.rows(), planned.memory(), bytes, Math.max(planned.cpu(), total));
    }

    private void visit(PhysicalRel node, List<Filter> filters) {
        List<Filter> passed = filters;
        if (node instanceof Exchange exchange && !filters.isEmpty()) {
            shares.put(exchange, KeyFilters.share(filters));
            filterBytes.put(exchange, KeyFilters.cost(filters).network());
            // They are sent once.
            passed = filters.stream()
                    .map(filter -> new Filter(filter.column(), filter.share(), Cost.ZERO))
                    .toList();
        }
        for (int input = 0; input < node.inputs().size(); input++) {
            List<Filter> below = new ArrayList<>();
            for (Filter filter : passed) {
                int column = source(node, input, filter.column());
                if (column >= 0) {
                    below.add(filter.on(column));
                }
            }
            if (node instanceof HashJoin join && join.buildSide().index() != input) {
                below.addAll(keyFilters.of(join));
            }
            visit(node.input(input), Util.last(below, Math.min(below.size(), MAX_FILTERS)));
        }
    }

    /** The column of an input on which rows may be dropped in place of the node's own, or -1. */
    private static int source(PhysicalRel node, int input, int column) {
        if (node instanceof PhysicalProject project) {
            return project.expressions().get(column) instanceof RexInputRef copy ? copy.getIndex() : -1;
        } else if (node instanceof HashAggregate aggregate) {
            return column < aggregate.keys().size() ? aggregate.keys().get(column) : -1;
        } else if (node instanceof PhysicalWindow window) {
            return window.groups().get(0).keys.get(column) ? column : -1;
        } else if (node instanceof PhysicalJoin join) {
            return join.filterableColumn(input == 0 ? Side.LEFT : Side.RIGHT, column);
        }
        return node.isEnforcer() || node instanceof PhysicalFilter || node instanceof UnionAll ? column : -1;
    }
}
