package dev.tufa.rules.rewrite.filter;

import dev.tufa.rules.rewrite.plan.Constants;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Extend;
import dev.tufa.rules.rewrite.plan.Group;
import dev.tufa.rules.rewrite.plan.InnerJoin;
import dev.tufa.rules.rewrite.plan.Order;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Select;
import dev.tufa.rules.rewrite.plan.SidedJoin;
import dev.tufa.rules.rewrite.plan.UnionAll;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;

/** Removes what is known to have no rows, and what depends on it. */
final class EmptyPlans {
    private EmptyPlans() {}

    /** Looks at one node, whose inputs have been reduced. */
    static Plan reduce(Plan plan, Context context) {
        if (!context.rules.allow(Rule.PROPAGATE_EMPTY)) {
            return plan;
        }
        Plan reduced = simplest(plan, context);
        if (reduced != plan) {
            context.rules.fire(Rule.PROPAGATE_EMPTY);
        }
        return reduced;
    }

    private static Plan simplest(Plan plan, Context context) {
        if ((plan instanceof Select select && FilterPusher.isContradiction(select.conjuncts))
                || (plan instanceof Order order && order.hasPlainBounds() && Order.count(order.fetch) == 0)) {
            return context.emptyLike(plan);
        }
        if (plan instanceof SidedJoin join) {
            return join(join, context);
        }
        if (plan.inputs().stream().noneMatch(Constants::isEmpty)) {
            return plan;
        }
        if (plan instanceof UnionAll union) {
            return union(union, context);
        }
        boolean empty = plan instanceof InnerJoin
                || (Constants.isEmpty(plan.input()) && !(plan instanceof Group group && group.isScalar()));
        return empty ? context.emptyLike(plan) : plan;
    }

    private static Plan join(SidedJoin join, Context context) {
        Plan left = join.left();
        Plan right = join.right();
        if (Constants.isEmpty(left)) {
            return join.type == JoinRelType.FULL ? context.padded(right, left.columns()) : context.emptyLike(join);
        }
        if (!Constants.isEmpty(right)) {
            return join;
        }
        if (join.mark != null) {
            return Extend.of(left, Map.of(join.mark.column(), context.rex.never));
        }
        return switch (join.type) {
            case SEMI -> context.emptyLike(join);
            case ANTI -> left;
            default -> context.padded(left, right.columns());
        };
    }

    private static Plan union(UnionAll union, Context context) {
        List<Plan> inputs = new ArrayList<>();
        List<List<RexNode>> values = new ArrayList<>();
        for (int i = 0; i < union.inputs().size(); i++) {
            if (!Constants.isEmpty(union.inputs().get(i))) {
                inputs.add(union.inputs().get(i));
                values.add(union.values.get(i));
            }
        }
        return switch (inputs.size()) {
            case 0 -> context.emptyLike(union);
            case 1 -> Extend.of(inputs.get(0), Columns.pair(union.row, values.get(0)));
            default -> new UnionAll(inputs, union.row, values);
        };
    }
}
