package dev.tufa.rules.rewrite.filter;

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
import dev.tufa.rules.rewrite.scalar.Hazards;
import dev.tufa.rules.rewrite.scalar.SingleRowChecks;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Lets an equality that can fail, such as {@code a.x / a.y = b.z}, be a join key where nothing else links its sides.
 * Each side is computed only after all the safe joins that its inputs take part in.
 */
final class FallibleKeys {
    private FallibleKeys() {}

    /** Joins inputs on safe conditions, and then filters by the others. */
    static Plan join(
            List<Plan> plans,
            List<RexNode> conditions,
            List<RexNode> unsafe,
            Context context,
            BiFunction<Plan, List<RexNode>, Plan> place) {
        if (unsafe.stream().noneMatch(conjunct -> Equality.of(conjunct) != null)) {
            return place.apply(InnerJoin.of(plans, conditions), unsafe);
        }
        List<RexNode> links = new ArrayList<>();
        JoinInputs parts = new JoinInputs(connectedParts(new JoinInputs(plans), conditions, links));
        List<Plan> keyed = new ArrayList<>(parts.plans);
        DisjointSets<Integer> linked = new DisjointSets<>();
        List<RexNode> rest = new ArrayList<>();
        for (RexNode conjunct : unsafe) {
            // A subquery's row count is checked only for a row that asks, and the relaxed form has filtered already.
            boolean mustWait = Hazards.isVolatile(conjunct) || SingleRowChecks.relax(conjunct, context.rex) != null;
            Equality equality = mustWait ? null : Equality.of(conjunct);
            int left = equality == null ? -1 : onlyPart(equality.left(), parts);
            int right = equality == null ? -1 : onlyPart(equality.right(), parts);
            if (equality == null || left < 0 || right < 0 || linked.classOf(left) == linked.classOf(right)) {
                rest.add(conjunct);
                continue;
            }
            linked.merge(left, right);
            links.add(equality.between(
                    key(equality.left(), left, keyed, rest, context),
                    key(equality.right(), right, keyed, rest, context),
                    context.rex));
        }
        return keyed.equals(parts.plans)
                ? place.apply(InnerJoin.of(plans, conditions), unsafe)
                : place.apply(InnerJoin.of(keyed, links), rest);
    }

    private static int onlyPart(RexNode expression, JoinInputs parts) {
        ImmutableBitSet read = parts.readBy(expression);
        return read.cardinality() == 1 ? read.nth(0) : -1;
    }

    /** Computes a key over its part, after those earlier conjuncts that read the part alone. */
    private static RexNode key(RexNode value, int part, List<Plan> parts, List<RexNode> earlier, Context context) {
        if (context.hazards.isSafe(value)) {
            return value;
        }
        Plan plan = parts.get(part);
        Split guards = Split.inOrder(earlier, conjunct -> Columns.allIn(conjunct, plan.columns()), context.hazards);
        earlier.retainAll(guards.staying());
        Column key = context.columns.computed("$key", value);
        parts.set(part, Extend.of(Select.of(plan, guards.moving()), Map.of(key, value)));
        return key;
    }

    /** Joins the inputs that equalities connect. The conditions between those parts are added to a list. */
    private static List<Plan> connectedParts(JoinInputs inputs, List<RexNode> conditions, List<RexNode> between) {
        DisjointSets<Integer> connected = new DisjointSets<>();
        IntStream.range(0, inputs.plans.size()).forEach(input -> connected.merge(input, input));
        for (RexNode condition : conditions) {
            if (Equality.of(condition) != null) {
                ImmutableBitSet read = inputs.readBy(condition);
                read.forEachInt(input -> connected.merge(read.nth(0), input));
            }
        }
        IdentityHashMap<List<Integer>, List<RexNode>> within = new IdentityHashMap<>();
        for (RexNode condition : conditions) {
            ImmutableBitSet read = inputs.readBy(condition);
            List<Integer> part = connected.classOf(read.isEmpty() ? 0 : read.nth(0));
            boolean inside = read.asList().stream().allMatch(input -> connected.classOf(input) == part);
            (inside ? within.computeIfAbsent(part, absent -> new ArrayList<>()) : between).add(condition);
        }
        return connected.classes().stream()
                .map(part -> InnerJoin.of(
                        part.stream().map(inputs.plans::get).toList(), within.getOrDefault(part, List.of())))
                .toList();
    }
}
