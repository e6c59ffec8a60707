package dev.tufa.rules.rewrite.filter;

import dev.tufa.rules.rewrite.plan.Constants;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Extend;
import dev.tufa.rules.rewrite.plan.InnerJoin;
import dev.tufa.rules.rewrite.plan.JoinInputs;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Select;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.DisjointSets;
import dev.tufa.rules.rewrite.scalar.Equality;
import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.rules.rewrite.scalar.Hazards;
import dev.tufa.rules.rewrite.scalar.Nulls;
import dev.tufa.rules.rewrite.scalar.Rule;
import dev.tufa.rules.rewrite.scalar.SingleRowChecks;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** Gathers inner joins into one, and deals its conjuncts out to its inputs. */
final class InnerJoinFilters {
    private final FilterPusher pusher;
    private final Context context;
    private final ImpliedFilters implied;

    InnerJoinFilters(FilterPusher pusher, Context context) {
        this.pusher = pusher;
        this.context = context;
        this.implied = new ImpliedFilters(context);
    }

    Plan push(InnerJoin join, List<RexNode> conjuncts, ImmutableBitSet rejected) {
        Split split = Split.safely(conjuncts, conjunct -> true, context.hazards)
                .by(Rule.PUSH_FILTERS, context.rules, conjuncts);
        List<RexNode> safe = new ArrayList<>(split.moving());
        for (RexNode conjunct : split.staying()) {
            RexNode relaxed = SingleRowChecks.relax(conjunct, context.rex);
            if (relaxed != null && context.hazards.isSafe(relaxed)) {
                safe.add(relaxed);
            }
        }
        Gathering gathering = new Gathering(safe, Columns.of(split.staying()));
        gathering.add(join);
        JoinInputs inputs = new JoinInputs(gathering.inputs);
        List<RexNode> conditions = context.simplifier.conjuncts(gathering.conditions, column -> {
            int owner = inputs.owner(column);
            return owner >= 0 && inputs.plans.get(owner).isNotNull(column);
        });

        List<List<RexNode>> filters = new ArrayList<>();
        inputs.plans.forEach(input -> filters.add(new ArrayList<>()));
        List<RexNode> joining = deal(Expressions.concat(conditions, transitive(conditions, inputs)), inputs, filters);
        for (RexNode conjunct : Expressions.concat(joining, split.staying())) {
            addImpliedByOr(conjunct, inputs, filters);
        }
        ImmutableBitSet allRejected = rejected.union(Nulls.rejectedBy(conditions));
        List<Plan> pushed = new ArrayList<>();
        for (Plan input : inputs.plans) {
            pushed.add(pusher.filter(input, filters.get(pushed.size()), allRejected));
        }
        Plan result = FallibleKeys.join(pushed, joining, split.staying(), context, pusher::place);
        for (Map<Column, RexNode> definitions : gathering.lifted) {
            result = pusher.place(Extend.of(result, definitions), List.of());
        }
        return result;
    }

    /** Gives each input the conditions on it alone, and returns the others. */
    private List<RexNode> deal(List<RexNode> conditions, JoinInputs inputs, List<List<RexNode>> filters) {
        List<RexNode> joining = new ArrayList<>();
        for (RexNode condition : conditions) {
            ImmutableBitSet read = inputs.readBy(condition);
            (read.cardinality() > 1 ? joining : filters.get(read.isEmpty() ? 0 : read.nth(0))).add(condition);
        }
        return joining;
    }

    private void addImpliedByOr(RexNode conjunct, JoinInputs inputs, List<List<RexNode>> filters) {
        if (conjunct.getKind() != SqlKind.OR) {
            return;
        }
        for (int input : inputs.readBy(Expressions.operand(conjunct, 0))) {
            RexNode filter = implied.fromOr(conjunct, inputs.plans.get(input).columns());
            if (filter != null) {
                filters.get(input).add(filter);
            }
        }
    }

    /** From {@code a = b} and {@code a < 5} follows {@code b < 5}. */
    private List<RexNode> transitive(List<RexNode> conditions, JoinInputs inputs) {
        DisjointSets<Column> equal = new DisjointSets<>();
        Map<Column, List<RexNode>> tests = new HashMap<>();
        for (RexNode condition : conditions) {
            Equality equality = Equality.of(condition);
            Column tested = implied.testedColumn(condition);
            if (tested != null) {
                tests.computeIfAbsent(tested, column -> new ArrayList<>()).add(condition);
            } else if (equality != null
                    && equality.left() instanceof Column left
                    && equality.right() instanceof Column right
                    && inputs.owner(left) >= 0
                    && inputs.owner(right) >= 0) {
                equal.merge(left, right);
            }
        }
        List<RexNode> derived = new ArrayList<>();
        for (List<Column> members : equal.classes()) {
            List<List<RexCall>> known = members.stream()
                    .map(member -> implied.testsOf(
                            member, inputs.plans.get(inputs.owner(member)), tests.getOrDefault(member, List.of())))
                    .toList();
            List<RexCall> all = known.stream().flatMap(List::stream).toList();
            for (int i = 0; i < members.size() && !all.isEmpty(); i++) {
                derived.addAll(implied.transfer(all, members.get(i), known.get(i)));
            }
        }
        return derived;
    }

    /** Looks through the filters and computed columns between inner joins, so that all of them can be reordered. A single row of constants is no input at all: its values go into the conditions. */
    private final class Gathering {
        final List<Plan> inputs = new ArrayList<>();
        final List<RexNode> conditions;

        /** The definitions that move above the join, innermost first. */
        final Deque<Map<Column, RexNode>> lifted = new ArrayDeque<>();

        private final ImmutableBitSet pinned;

        /** The pinned columns are those that must be computed no higher than they are. */
        Gathering(List<RexNode> conditions, ImmutableBitSet pinned) {
            this.conditions = conditions;
            this.pinned = pinned;
        }

        void add(Plan plan) {
            if (plan instanceof InnerJoin || (plan instanceof Select && isSafe(plan))) {
                conditions.addAll(plan.expressions());
                plan.inputs().forEach(this::add);
            } else if (plan instanceof Extend extend && hidesJoin(extend) && canLift(extend)) {
                conditions.replaceAll(condition -> Columns.replace(condition, extend.definitions));
                lifted.addFirst(extend.definitions);
                add(extend.input());
            } else if (plan instanceof Constants one && one.tuples.size() == 1 && !one.row.isEmpty()) {
                add(Extend.of(Constants.unit(), Columns.pair(one.row, List.<RexNode>copyOf(one.tuples.get(0)))));
            } else {
                inputs.add(plan);
            }
        }

        private boolean isSafe(Plan plan) {
            return plan.expressions().stream().allMatch(context.hazards::isSafe);
        }

        private boolean hidesJoin(Plan plan) {
            return (plan instanceof Extend || plan instanceof Select)
                    ? hidesJoin(plan.input())
                    : plan instanceof InnerJoin || (plan instanceof Constants one && one.tuples.size() == 1);
        }

        private boolean canLift(Extend extend) {
            return !Columns.of(extend.definitions.keySet()).intersects(pinned)
                    && extend.expressions().stream().noneMatch(Hazards::isVolatile)
                    && conditions.stream().allMatch(condition -> pusher.canInline(condition, extend.definitions));
        }
    }
}
