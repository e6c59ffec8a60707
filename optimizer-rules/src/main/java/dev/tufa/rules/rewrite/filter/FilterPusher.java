package dev.tufa.rules.rewrite.filter;

import dev.tufa.rules.rewrite.plan.Apply;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Extend;
import dev.tufa.rules.rewrite.plan.Generate;
import dev.tufa.rules.rewrite.plan.Group;
import dev.tufa.rules.rewrite.plan.InnerJoin;
import dev.tufa.rules.rewrite.plan.Leaf;
import dev.tufa.rules.rewrite.plan.Mapping;
import dev.tufa.rules.rewrite.plan.Order;
import dev.tufa.rules.rewrite.plan.Over;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Recursion;
import dev.tufa.rules.rewrite.plan.Select;
import dev.tufa.rules.rewrite.plan.SidedJoin;
import dev.tufa.rules.rewrite.plan.UnionAll;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.rules.rewrite.scalar.Nulls;
import dev.tufa.rules.rewrite.scalar.Rule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Moves conjuncts down as far as they go, in one top-down pass. Along with them it carries the columns whose nulls some
 * condition above discards, which is what turns outer joins into inner ones.
 */
public final class FilterPusher {
    /** The largest definition that is copied into a conjunct. */
    private static final int MOST_INLINED_NODES = 64;

    private static final int MOST_DEPTH = 8;

    private final Context context;
    private final ImpliedFilters implied;
    private final InnerJoinFilters innerJoins;
    private final SidedJoinFilters sidedJoins;

    public FilterPusher(Context context) {
        this.context = context;
        implied = new ImpliedFilters(context);
        innerJoins = new InnerJoinFilters(this, context);
        sidedJoins = new SidedJoinFilters(this, context);
    }

    public Plan push(Plan plan) {
        return context.rules.allow(Rule.PUSH_FILTERS) ? push(plan, List.of(), ImmutableBitSet.of()) : plan;
    }

    /**
     * The plan filtered by some conjuncts.
     *
     * @param rejected columns such that rows with a null in any of them may be kept or dropped
     */
    Plan push(Plan plan, List<RexNode> conjuncts, ImmutableBitSet rejected) {
        context.cancellation.check();
        if (plan instanceof Select select) {
            return filter(select.input(), Expressions.concat(select.conjuncts, conjuncts), rejected);
        } else if (plan instanceof Leaf) {
            return place(plan, conjuncts);
        } else if (plan instanceof InnerJoin join) {
            return innerJoins.push(join, conjuncts, rejected);
        } else if (plan instanceof SidedJoin join) {
            return sidedJoins.push(join, conjuncts, rejected);
        } else if (plan instanceof Extend extend) {
            return throughExtend(extend, conjuncts, rejected);
        } else if (plan instanceof UnionAll union) {
            return throughUnion(union, conjuncts);
        } else if (plan instanceof Group group && !group.isScalar()) {
            return through(group, group.keyIds(), Rule.PUSH_FILTER_THROUGH_AGGREGATE, conjuncts, rejected);
        } else if (plan instanceof Over over) {
            ImmutableBitSet keys = Columns.of(over.partitionColumns());
            return through(over, keys, Rule.PUSH_FILTER_THROUGH_WINDOW, conjuncts, rejected);
        } else if (plan instanceof Group || plan instanceof Recursion || (plan instanceof Order o && o.dropsRows())) {
            return place(plan.mapInputs(this::push), conjuncts);
        }
        return through(plan, plan.input().columns(), Rule.PUSH_FILTERS, conjuncts, rejected);
    }

    /** Like {@link #push}, for conjuncts that are new here. */
    Plan filter(Plan plan, List<RexNode> conjuncts, ImmutableBitSet rejected) {
        if (conjuncts.isEmpty()) {
            return push(plan, conjuncts, rejected);
        }
        List<RexNode> simple = context.simplifier.conjuncts(conjuncts, plan::isNotNull);
        return isContradiction(simple) && context.rules.fire(Rule.PROPAGATE_EMPTY)
                ? context.emptyLike(plan)
                : push(plan, simple, rejected.union(Nulls.rejectedBy(simple)));
    }

    static boolean isContradiction(List<RexNode> conjuncts) {
        return conjuncts.size() == 1 && Expressions.isNeverTrue(conjuncts.get(0));
    }

    /** Puts conjuncts over a plan whose inputs are done. */
    Plan place(Plan plan, List<RexNode> conjuncts) {
        Plan reduced = EmptyPlans.reduce(plan, context);
        if (conjuncts.isEmpty()) {
            return reduced;
        }
        return EmptyPlans.reduce(
                Select.of(reduced, context.simplifier.conjuncts(conjuncts, reduced::isNotNull)), context);
    }

    /** Through an operator that treats the rows for each value of some columns of its first input independently. */
    private Plan through(
            Plan plan, ImmutableBitSet passing, Rule rule, List<RexNode> conjuncts, ImmutableBitSet rejected) {
        ImmutableBitSet blocked = plan.columns().except(passing);
        Predicate<RexNode> fits = conjunct -> !Columns.anyIn(conjunct, blocked);
        Split split = plan instanceof Apply || plan instanceof Generate
                ? Split.safely(conjuncts, fits, context.hazards)
                : Split.inOrder(conjuncts, fits, context.hazards);
        Split allowed = split.by(rule, context.rules, conjuncts);
        List<RexNode> moving = Expressions.concat(allowed.moving(), implied.fromOrs(split.staying(), passing));
        Plan pushed = plan.mapInputs(
                input -> input == plan.input() ? filter(input, moving, rejected.intersect(passing)) : push(input));
        return place(pushed, allowed.staying());
    }

    boolean canInline(RexNode definition) {
        return definition.nodeCount() <= MOST_INLINED_NODES && context.hazards.isSafe(definition);
    }

    boolean canInline(RexNode conjunct, Map<Column, RexNode> definitions) {
        return !Columns.any(conjunct, column -> {
            RexNode definition = definitions.get(column);
            return definition != null
                    && (!canInline(definition) || (definition instanceof RexCall && isLarge(conjunct)));
        });
    }

    /** Keeps a conjunct from growing at every level of deeply nested select lists. */
    private static boolean isLarge(RexNode conjunct) {
        return conjunct.nodeCount() > 4 * MOST_INLINED_NODES || isDeeperThan(MOST_DEPTH, conjunct);
    }

    private static boolean isDeeperThan(int depth, RexNode expression) {
        return expression instanceof RexCall call
                && (depth == 0 || call.operands.stream().anyMatch(operand -> isDeeperThan(depth - 1, operand)));
    }

    private Plan throughExtend(Extend extend, List<RexNode> conjuncts, ImmutableBitSet rejected) {
        Split split = Split.inOrder(conjuncts, each -> canInline(each, extend.definitions), context.hazards)
                .by(Rule.PUSH_FILTERS, context.rules, conjuncts);
        ImmutableBitSet.Builder below = ImmutableBitSet.builder().addAll(rejected);
        extend.definitions.forEach((column, value) -> {
            if (rejected.get(column.id())) {
                Nulls.addStrict(value, below);
            }
        });
        List<RexNode> moving = Expressions.concat(
                Columns.replace(split.moving(), extend.definitions),
                implied.fromOrs(split.staying(), extend.input().columns()));
        Plan input = filter(extend.input(), moving, below.build());
        Mapping simplified = value -> context.simplifier.value(value, input::isNotNull);
        return place(extend.copy(List.of(input), simplified), split.staying());
    }

    private Plan throughUnion(UnionAll union, List<RexNode> conjuncts) {
        List<Map<Column, RexNode>> branches = conjuncts.isEmpty()
                ? Collections.nCopies(union.values.size(), Map.of())
                : union.values.stream().map(row -> Columns.pair(union.row, row)).toList();
        Split split = Split.inOrder(
                        conjuncts,
                        conjunct -> branches.stream().allMatch(branch -> canInline(conjunct, branch)),
                        context.hazards)
                .by(Rule.PUSH_FILTER_THROUGH_UNION, context.rules, conjuncts);
        List<Plan> inputs = new ArrayList<>();
        for (Plan input : union.inputs()) {
            inputs.add(
                    filter(input, Columns.replace(split.moving(), branches.get(inputs.size())), ImmutableBitSet.of()));
        }
        return place(union.copy(inputs, Mapping.IDENTITY), split.staying());
    }
}
