package dev.tufa.rules.rewrite.unnest;

import dev.tufa.rules.rewrite.plan.Apply;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Extend;
import dev.tufa.rules.rewrite.plan.Group;
import dev.tufa.rules.rewrite.plan.InnerJoin;
import dev.tufa.rules.rewrite.plan.Mapping;
import dev.tufa.rules.rewrite.plan.Order;
import dev.tufa.rules.rewrite.plan.Over;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Recursion;
import dev.tufa.rules.rewrite.plan.Repeatability;
import dev.tufa.rules.rewrite.plan.SidedJoin;
import dev.tufa.rules.rewrite.plan.UnionAll;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Expressions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Evaluates a subquery for every value of a domain at once, by pushing the join with the domain down until nothing
 * below it is correlated (Neumann and Kemper, "Unnesting Arbitrary Queries").
 */
final class DomainPusher {
    private final Context context;
    private final List<Column> outer;
    private final ImmutableBitSet outerIds;
    private final Function<List<Column>, Plan> domain;

    /** The function gives the distinct values of the outer columns, under the columns that it is passed. */
    DomainPusher(Context context, List<Column> outer, Function<List<Column>, Plan> domain) {
        this.context = context;
        this.outer = outer;
        this.outerIds = Columns.of(outer);
        this.domain = domain;
    }

    static boolean canPush(Plan plan, ImmutableBitSet outer) {
        return !Repeatability.isVolatile(plan)
                && !plan.contains(node -> node.free().intersects(outer)
                        && (node instanceof Recursion || (node instanceof Order order && !order.hasPlainBounds())));
    }

    /** The plan's rows for each value of the domain, with that value in the given columns. */
    Plan push(Plan plan, List<Column> value) {
        context.cancellation.check();
        if (!isCorrelated(plan)) {
            return InnerJoin.of(List.of(domain.apply(value), plan), List.of());
        }
        Mapping bound = binding(value);
        if (plan instanceof Group group && group.isScalar()) {
            return joinScalar(domain.apply(value), value, group);
        } else if (plan instanceof Group || plan instanceof Over || plan instanceof Order) {
            return partition(plan, value);
        } else if (plan instanceof UnionAll union) {
            return pushIntoUnion(union, value);
        } else if (plan instanceof InnerJoin join) {
            return pushIntoInnerJoin(join, value);
        } else if (plan instanceof SidedJoin join) {
            return join.type == JoinRelType.FULL ? pushIntoFullJoin(join, value) : pushIntoSidedJoin(join, value);
        } else if (plan instanceof Apply apply) {
            // The nested subquery now depends on its own left input alone, and is unnested in its turn.
            return apply.copy(List.of(push(apply.left(), value), apply.right().map(bound)), bound);
        }
        return plan.copy(List.of(push(plan.input(), value)), bound);
    }

    /** Joins a plan, which has a domain value in each row, with the scalar aggregation for that value. */
    Plan joinScalar(Plan left, List<Column> leftValue, Group group) {
        List<Column> value = fresh();
        return Partitioning.joinScalar(
                left, (Group) partition(group, value), context.rex.notDistinct(leftValue, value), context);
    }

    List<Column> fresh() {
        return context.columns.copies(outer);
    }

    private boolean isCorrelated(Plan plan) {
        return plan.free().intersects(outerIds);
    }

    private Mapping binding(List<Column> value) {
        Map<Column, Column> replacements = Columns.pair(outer, value);
        return expression -> Columns.replace(expression, replacements);
    }

    private Plan partition(Plan node, List<Column> value) {
        Plan input = push(node.input(), value);
        return Partitioning.by(value, node.copy(List.of(input), binding(value)), input, context);
    }

    private Plan pushIntoUnion(UnionAll union, List<Column> value) {
        List<Plan> inputs = new ArrayList<>();
        List<List<RexNode>> values = new ArrayList<>();
        for (int i = 0; i < union.inputs().size(); i++) {
            List<Column> own = fresh();
            inputs.add(push(union.inputs().get(i), own));
            values.add(Expressions.concat(binding(own).expressions(union.values.get(i)), own));
        }
        return new UnionAll(inputs, Expressions.concat(union.row, value), values);
    }

    private Plan pushIntoInnerJoin(InnerJoin join, List<Column> value) {
        List<Plan> inputs = new ArrayList<>();
        List<RexNode> conditions = new ArrayList<>(binding(value).expressions(join.conditions));
        boolean supplied = false;
        for (Plan input : join.inputs()) {
            if (!isCorrelated(input)) {
                inputs.add(input);
            } else if (supplied) {
                inputs.add(pushBeside(input, value, conditions));
            } else {
                inputs.add(push(input, value));
                supplied = true;
            }
        }
        if (!supplied) {
            inputs.add(domain.apply(value));
        }
        return InnerJoin.of(inputs, conditions);
    }

    /** Pushes into a second input of a join, adding the conditions that keep both inputs on one domain value. */
    private Plan pushBeside(Plan input, List<Column> value, List<RexNode> conditions) {
        List<Column> own = fresh();
        conditions.addAll(0, context.rex.notDistinct(value, own));
        return push(input, own);
    }

    private Plan pushIntoSidedJoin(SidedJoin join, List<Column> value) {
        SidedJoin bound = (SidedJoin) join.copy(join.inputs(), binding(value));
        List<RexNode> conditions = new ArrayList<>(bound.conditions);
        Plan right = isCorrelated(join.right()) ? pushBeside(join.right(), value, conditions) : join.right();
        return new SidedJoin(join.type, push(join.left(), value), right, conditions, bound.mark);
    }

    private Plan pushIntoFullJoin(SidedJoin join, List<Column> value) {
        List<Column> left = fresh();
        List<Column> right = fresh();
        List<RexNode> conditions = Expressions.concat(
                context.rex.notDistinct(left, right), binding(left).expressions(join.conditions));
        Map<Column, RexNode> merged = new LinkedHashMap<>();
        for (int i = 0; i < value.size(); i++) {
            merged.put(value.get(i), context.rex.coalesce(left.get(i), right.get(i)));
        }
        return Extend.of(
                new SidedJoin(join.type, push(join.left(), left), push(join.right(), right), conditions), merged);
    }
}
