package dev.tufa.rules.rewrite.prune;

import dev.tufa.rules.rewrite.plan.Constants;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.InnerJoin;
import dev.tufa.rules.rewrite.plan.JoinInputs;
import dev.tufa.rules.rewrite.plan.Keys;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.SidedJoin;
import dev.tufa.rules.rewrite.scalar.DisjointSets;
import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.rules.rewrite.scalar.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Where duplicates do not matter, inputs of an inner join that nothing above reads only filter the others. Those that
 * hang on one input, and could repeat its rows, become a semi join with it.
 */
final class UnreadInputs {
    private UnreadInputs() {}

    /** Returns the join itself if there are none such. */
    static Plan toSemiJoins(InnerJoin join, ImmutableBitSet read, Context context) {
        JoinInputs inputs = new JoinInputs(join.inputs());
        Predicate<Integer> isRead = input -> inputs.plans.get(input).columns().intersects(read);
        DisjointSets<Integer> unread = new DisjointSets<>();
        for (RexNode condition : join.conditions) {
            List<Integer> linked = inputs.readBy(condition).asList().stream()
                    .filter(isRead.negate())
                    .toList();
            linked.forEach(input -> unread.merge(linked.get(0), input));
        }
        List<Plan> plans = new ArrayList<>(inputs.plans);
        List<RexNode> conditions = new ArrayList<>(join.conditions);
        for (List<Integer> members : unread.classes()) {
            ImmutableBitSet part = ImmutableBitSet.of(members);
            List<RexNode> inside = new ArrayList<>();
            List<RexNode> links = new ArrayList<>();
            ImmutableBitSet others = ImmutableBitSet.of();
            for (RexNode condition : conditions) {
                ImmutableBitSet used = inputs.readBy(condition);
                if (used.intersects(part)) {
                    (part.contains(used) ? inside : links).add(condition);
                    others = others.union(used.except(part));
                }
            }
            if (others.cardinality() != 1) {
                continue;
            }
            Plan right = InnerJoin.of(members.stream().map(plans::get).toList(), inside);
            SidedJoin semi = new SidedJoin(JoinRelType.SEMI, plans.get(others.nth(0)), right, links);
            if (!Keys.matchesOnce(semi) && context.rules.fire(Rule.CONVERT_JOIN_TO_SEMI)) {
                plans.set(others.nth(0), semi);
                members.forEach(member -> plans.set(member, Constants.unit()));
                conditions.removeAll(Expressions.concat(inside, links));
            }
        }
        return plans.equals(inputs.plans) ? join : InnerJoin.of(plans, conditions);
    }
}
