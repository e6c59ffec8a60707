package dev.tufa.rules.rewrite.prune;

import dev.tufa.rules.rewrite.plan.Apply;
import dev.tufa.rules.rewrite.plan.Branching;
import dev.tufa.rules.rewrite.plan.Constants;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Extend;
import dev.tufa.rules.rewrite.plan.Group;
import dev.tufa.rules.rewrite.plan.InnerJoin;
import dev.tufa.rules.rewrite.plan.Keys;
import dev.tufa.rules.rewrite.plan.Leaf;
import dev.tufa.rules.rewrite.plan.Mapping;
import dev.tufa.rules.rewrite.plan.Order;
import dev.tufa.rules.rewrite.plan.Ordering;
import dev.tufa.rules.rewrite.plan.Over;
import dev.tufa.rules.rewrite.plan.Pairing;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Relation;
import dev.tufa.rules.rewrite.plan.Repeat;
import dev.tufa.rules.rewrite.plan.Scan;
import dev.tufa.rules.rewrite.plan.SharedPlan;
import dev.tufa.rules.rewrite.plan.SharedScan;
import dev.tufa.rules.rewrite.plan.UnionAll;
import dev.tufa.rules.rewrite.plan.WorkScan;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Hazards;
import dev.tufa.rules.rewrite.scalar.Rule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.ImmutableIntList;

/**
 * Removes what no consumer can observe, in one top-down pass: columns, the order of rows, and the difference between one
 * copy of a row and several.
 */
public final class Pruner {
    private final Context context;
    private final GroupPruner groups;
    private final Map<SharedPlan, Demand> sharedDemands = new HashMap<>();

    public Pruner(Context context) {
        this.context = context;
        this.groups = new GroupPruner(this, context);
    }

    public Relation pruneRoot(Relation root) {
        return root.with(prune(root.plan(), new Demand(Columns.of(root.row()), Demand.Duplicates.COUNT, true)));
    }

    /** Prunes a shared plan for all its readers, which must have been pruned already. */
    public void pruneShared(SharedPlan shared) {
        Demand demand = sharedDemands.get(shared);
        if (demand != null) {
            shared.replaceBody(prune(shared.body(), demand));
            shared.narrowOutput(demand.columns());
        }
    }

    Plan prune(Plan plan, Demand demand) {
        context.cancellation.check();
        if (plan instanceof Leaf leaf) {
            return leaf(leaf, demand);
        } else if (plan instanceof Extend extend) {
            Map<Column, RexNode> kept = new LinkedHashMap<>(extend.definitions);
            kept.keySet().retainAll(new HashSet<>(used(List.copyOf(kept.keySet()), column -> column, demand)));
            return Extend.of(prune(plan.input(), demand.plus(List.copyOf(kept.values()))), kept);
        } else if (plan instanceof Group group) {
            return groups.prune(group, demand);
        } else if (plan instanceof InnerJoin join) {
            return innerJoin(join, demand);
        } else if (plan instanceof Pairing pairing) {
            return pairing(pairing, demand);
        } else if (plan instanceof Order order) {
            return order(order, demand);
        } else if (plan instanceof Over over) {
            return window(over, demand);
        } else if (plan instanceof Branching branching) {
            return branching(branching, demand);
        } else if (plan instanceof Repeat repeat) {
            List<Integer> kept = usedPositions(repeat.added, demand);
            Plan narrow = new Repeat(repeat.input(), pick(repeat.added, kept), pickInEach(repeat.values, kept));
            return narrow.withInput(prune(plan.input(), demand.plus(narrow.expressions())));
        }
        return plan.withInput(prune(plan.input(), demand.plus(plan.expressions())));
    }

    /** The items whose columns are read. */
    <T> List<T> used(List<T> items, Function<T, Column> column, Demand demand) {
        List<T> kept =
                items.stream().filter(item -> demand.reads(column.apply(item))).toList();
        return kept.size() < items.size() && context.rules.fire(Rule.PRUNE_COLUMNS) ? kept : items;
    }

    private List<Integer> usedPositions(List<Column> row, Demand demand) {
        return used(ImmutableIntList.identity(row.size()), row::get, demand);
    }

    private static <T> List<T> pick(List<T> items, List<Integer> positions) {
        return positions.stream().map(items::get).toList();
    }

    private static <T> List<List<T>> pickInEach(List<? extends List<T>> rows, List<Integer> positions) {
        return rows.stream().map(row -> pick(row, positions)).toList();
    }

    private Plan leaf(Leaf leaf, Demand demand) {
        if (leaf instanceof WorkScan) {
            return leaf;
        }
        List<Integer> kept = usedPositions(leaf.row, demand);
        List<Column> row = pick(leaf.row, kept);
        if (leaf instanceof SharedScan scan) {
            List<Column> sources = pick(scan.sources, kept);
            sharedDemands.merge(
                    scan.shared,
                    new Demand(Columns.of(sources), Demand.Duplicates.COUNT, demand.ordered()),
                    (a, b) -> new Demand(a.columns().union(b.columns()), a.duplicates(), a.ordered() || b.ordered()));
            return new SharedScan(scan.shared, sources, row);
        }
        if (row.size() == leaf.row.size()) {
            return leaf;
        }
        return leaf instanceof Scan scan
                ? new Scan(scan.table, pick(scan.ordinals, kept), row)
                : new Constants(row, pickInEach(((Constants) leaf).tuples, kept));
    }

    private Plan innerJoin(InnerJoin join, Demand demand) {
        Plan simpler = demand.duplicates() == Demand.Duplicates.COUNT
                ? join
                : UnreadInputs.toSemiJoins(join, demand.columns(), context);
        if (simpler != join) {
            return prune(simpler, demand);
        }
        Demand inputs = demand.throughJoin(join.conditions);
        return join.mapInputs(input -> prune(input, inputs));
    }

    private Plan pairing(Pairing join, Demand demand) {
        if (context.rules.allow(Rule.PRUNE_COLUMNS) && isNeedless(join, demand)) {
            return prune(join.left(), demand);
        }
        Demand inputs = demand.throughJoin(join.expressions());
        boolean onlyExistence =
                !join.type.projectsRight() && join.expressions().stream().noneMatch(Hazards::isVolatile);
        Plan right = prune(
                join.right(), onlyExistence ? new Demand(inputs.columns(), Demand.Duplicates.REMOVED, false) : inputs);
        Demand onLeft = join instanceof Apply ? Demand.of(inputs.columns().union(right.free())) : inputs;
        return join.copy(List.of(prune(join.left(), onLeft), right), Mapping.IDENTITY);
    }

    /** A join that keeps every left row, and whose other columns nobody reads, can only repeat rows. */
    private boolean isNeedless(Pairing join, Demand demand) {
        if (join.mark != null) {
            return !demand.reads(join.mark.column()) && context.rules.fire(Rule.PRUNE_COLUMNS);
        }
        if (join.type != JoinRelType.LEFT
                || demand.columns().intersects(join.right().columns())) {
            return false;
        }
        return (Keys.matchesOnce(join) && context.rules.fire(Rule.ELIMINATE_OUTER_JOIN_ON_KEY))
                || (demand.duplicates() != Demand.Duplicates.COUNT
                        && context.rules.fire(Rule.ELIMINATE_OUTER_JOIN_UNDER_DISTINCT));
    }

    private Plan order(Order order, Demand demand) {
        if (order.keepsFirstRow() && Keys.hasAtMostOneRow(order.input()) && context.rules.fire(Rule.ELIMINATE_SORT)) {
            return prune(order.input(), demand);
        }
        boolean needless = !order.keys.isEmpty()
                && !demand.ordered()
                && !order.dropsRows()
                && context.rules.fire(Rule.ELIMINATE_SORT);
        List<Ordering> keys = needless ? List.of() : order.keys;
        if (keys.isEmpty() && !order.dropsRows()) {
            return prune(order.input(), demand);
        }
        ImmutableBitSet read = demand.columns().union(Columns.of(Ordering.keys(keys)));
        Demand.Duplicates duplicates = order.dropsRows() ? Demand.Duplicates.COUNT : demand.duplicates();
        Plan input = prune(order.input(), new Demand(read, duplicates, keys.isEmpty()));
        return new Order(input, keys, order.offset, order.fetch);
    }

    private Plan window(Over over, Demand demand) {
        List<Over.Call> calls = used(over.calls, Over.Call::column, demand);
        if (calls.isEmpty()) {
            return prune(over.input(), demand);
        }
        Over narrow = new Over(over.input(), over.partition, over.order, calls);
        ImmutableBitSet read = demand.plus(narrow.expressions()).columns();
        return narrow.withInput(prune(over.input(), new Demand(read, Demand.Duplicates.COUNT, over.order.isEmpty())));
    }

    private Plan branching(Branching branching, Demand demand) {
        boolean union = branching instanceof UnionAll;
        List<Integer> kept = usedPositions(branching.row, union ? demand : Demand.of(branching.columns()));
        List<List<RexNode>> values = pickInEach(branching.values, kept);
        Demand.Duplicates duplicates = union ? demand.duplicates() : Demand.Duplicates.COUNT;
        List<Plan> inputs = new ArrayList<>();
        for (Plan input : branching.inputs()) {
            inputs.add(prune(input, new Demand(Columns.of(values.get(inputs.size())), duplicates, false)));
        }
        return union
                ? new UnionAll(inputs, pick(branching.row, kept), values)
                : branching.copy(inputs, Mapping.IDENTITY);
    }
}
