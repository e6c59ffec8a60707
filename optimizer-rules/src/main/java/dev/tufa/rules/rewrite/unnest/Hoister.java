package dev.tufa.rules.rewrite.unnest;

import dev.tufa.rules.rewrite.plan.Branching;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Extend;
import dev.tufa.rules.rewrite.plan.Group;
import dev.tufa.rules.rewrite.plan.InnerJoin;
import dev.tufa.rules.rewrite.plan.Order;
import dev.tufa.rules.rewrite.plan.Over;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Select;
import dev.tufa.rules.rewrite.plan.SidedJoin;
import dev.tufa.rules.rewrite.plan.UnionAll;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Equality;
import dev.tufa.rules.rewrite.scalar.Expressions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Lifts the correlated predicates and expressions of a subquery to its top, where they can become part of a join.
 * Through grouping, windows, limits and unions only equalities rise, and their inner sides become keys.
 *
 * <p>What stays below is evaluated for rows that no outer row asks for, so whatever can fail rises with its guards.
 */
final class Hoister {
    private final Context context;
    private final ImmutableBitSet outer;

    Hoister(Context context, ImmutableBitSet outer) {
        this.context = context;
        this.outer = outer;
    }

    /** The plan split so that its core reads no outer column, or null if that cannot be done. */
    @Nullable
    Lifted hoist(Plan plan) {
        if (!plan.free().intersects(outer)) {
            return Lifted.none(plan);
        } else if (plan instanceof InnerJoin join) {
            return hoistJoin(join);
        } else if (plan instanceof Branching) {
            return plan instanceof UnionAll union ? hoistUnion(union) : null;
        } else if (plan instanceof Group group) {
            return group.isScalar() ? null : hoistEqualities(group);
        } else if (plan instanceof Over || (plan instanceof Order order && order.dropsRows())) {
            return (plan instanceof Order order && !order.hasPlainBounds()) ? null : hoistEqualities(plan);
        }
        Lifted below = hoist(plan.input());
        return below == null ? null : hoistOver(below, withEqualColumns(plan, below));
    }

    private @Nullable Lifted hoistOver(Lifted below, Plan node) {
        if (node instanceof Select) {
            return hoistConjuncts(below, node.expressions());
        } else if (node instanceof Extend extend) {
            return hoistDefinitions(below, extend);
        } else if (node instanceof SidedJoin join) {
            boolean independent = join.type != JoinRelType.FULL
                    && !join.right().free().intersects(outer)
                    && canStay(join.expressions(), below);
            return independent ? below.over(join.withInput(below.core())) : null;
        }
        return node instanceof Order ? below : null;
    }

    /** Above a lifted {@code inner = outer}, a node may read the inner column in place of the outer one. */
    private Plan withEqualColumns(Plan node, Lifted below) {
        Map<Column, Column> equal = new HashMap<>();
        for (Equality equality : Equality.bothWays(below.conjuncts())) {
            if (equality.left() instanceof Column from
                    && equality.right() instanceof Column to
                    && outer.get(from.id())
                    && below.core().columns().get(to.id())
                    && context.rex.sameType(from.getType(), to.getType())
                    && to.equalMeansIdentical()) {
                equal.put(from, to);
            }
        }
        return equal.isEmpty() ? node : node.copy(node.inputs(), expression -> Columns.replace(expression, equal));
    }

    private boolean canStay(List<RexNode> expressions, Lifted below) {
        return expressions.stream().allMatch(expression -> canStay(expression, below));
    }

    private boolean canStay(RexNode expression, Lifted below) {
        return !Columns.any(
                        expression,
                        column -> outer.get(column.id()) || below.definitions().containsKey(column))
                && (below.conjuncts().isEmpty() || !context.hazards.canFail(expression));
    }

    private Lifted hoistConjuncts(Lifted below, List<RexNode> conjuncts) {
        List<RexNode> staying = new ArrayList<>();
        List<RexNode> rising = new ArrayList<>();
        for (RexNode conjunct : conjuncts) {
            if (canStay(conjunct, below) && !context.hazards.canFail(conjunct)) {
                staying.add(conjunct);
            } else {
                rising.add(below.inline(conjunct));
            }
        }
        return below.filter(Select.of(below.core(), staying), rising);
    }

    private @Nullable Lifted hoistDefinitions(Lifted below, Extend extend) {
        Map<Column, RexNode> staying = new LinkedHashMap<>();
        Map<Column, RexNode> rising = new LinkedHashMap<>();
        extend.definitions.forEach((column, value) -> (canStay(value, below) ? staying : rising).put(column, value));
        return below.over(Extend.of(below.core(), staying)).define(rising);
    }

    private @Nullable Lifted hoistJoin(InnerJoin join) {
        List<Plan> cores = new ArrayList<>();
        List<RexNode> conjuncts = new ArrayList<>();
        Map<Column, RexNode> definitions = new LinkedHashMap<>();
        for (Plan input : join.inputs()) {
            Lifted lifted = hoist(input);
            if (lifted == null) {
                return null;
            }
            cores.add(lifted.core());
            conjuncts.addAll(lifted.conjuncts());
            definitions.putAll(lifted.definitions());
        }
        return hoistConjuncts(new Lifted(InnerJoin.of(cores, List.of()), conjuncts, definitions), join.conditions);
    }

    /** Hoists through an operator that can be {@link Partitioning partitioned}. */
    @Nullable
    Lifted hoistEqualities(Plan original) {
        Lifted below = hoist(original.input());
        if (below == null) {
            return null;
        }
        Plan node = withEqualColumns(original, below);
        if (!canStay(node.expressions(), below)) {
            return null;
        }
        Map<Column, RexNode> computedKeys = new LinkedHashMap<>();
        List<Column> keys = new ArrayList<>();
        List<RexNode> conjuncts = new ArrayList<>();
        for (RexNode conjunct : below.conjuncts()) {
            Equality equality = asKey(conjunct, below.core());
            if (equality != null) {
                Column key = context.define("$key", equality.left(), computedKeys);
                keys.add(key);
                conjuncts.add(equality.between(key, equality.right(), context.rex));
            } else if (Columns.anyIn(conjunct, below.core().columns())) {
                return null;
            } else {
                conjuncts.add(conjunct);
            }
        }
        Plan partitioned = Partitioning.by(keys, node, Extend.of(below.core(), computedKeys), context);
        return new Lifted(partitioned, conjuncts, node instanceof Group ? Map.of() : below.definitions());
    }

    /** A conjunct as {@code inner = outer}, if it is that and its inner side cannot fail. */
    private @Nullable Equality asKey(RexNode conjunct, Plan core) {
        for (Equality equality : Equality.bothWays(List.of(conjunct))) {
            if (!Columns.noneIn(equality.left())
                    && Columns.allIn(equality.left(), core.columns())
                    && !Columns.anyIn(equality.right(), core.columns())
                    && !context.hazards.canFail(equality.left())) {
                return equality;
            }
        }
        return null;
    }

    /** Every branch must equate something of its own with the same outer values. Those become more columns. */
    private @Nullable Lifted hoistUnion(UnionAll union) {
        List<Plan> cores = new ArrayList<>();
        List<List<RexNode>> values = new ArrayList<>();
        List<Column> keys = new ArrayList<>();
        List<RexNode> conjuncts = List.of();
        for (Plan input : union.inputs()) {
            Lifted branch = hoist(input);
            List<RexNode> row = new ArrayList<>(union.values.get(cores.size()));
            if (branch == null || !canStay(row, branch)) {
                return null;
            }
            List<RexNode> own = new ArrayList<>();
            for (RexNode conjunct : branch.conjuncts()) {
                Equality equality = asKey(conjunct, branch.core());
                if (equality != null && cores.isEmpty()) {
                    keys.add(context.columns.create("$key", equality.left().getType()));
                }
                if (equality == null
                        || own.size() == keys.size()
                        || !context.rex.sameType(
                                keys.get(own.size()).getType(), equality.left().getType())) {
                    return null;
                }
                row.add(equality.left());
                own.add(equality.between(keys.get(own.size()), equality.right(), context.rex));
            }
            if (!cores.isEmpty() && !own.equals(conjuncts)) {
                return null;
            }
            conjuncts = own;
            cores.add(branch.core());
            values.add(row);
        }
        return new Lifted(new UnionAll(cores, Expressions.concat(union.row, keys), values), conjuncts, Map.of());
    }
}
