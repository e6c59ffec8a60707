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
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Equality;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Lifts the correlated predicates and expressions of a subquery to its top, where they can become part of a join.
 * Through grouping, windows and limits only equalities rise, and their inner sides become keys.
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
        }
        if (plan instanceof InnerJoin join) {
            return hoistJoin(join);
        }
        if (plan instanceof Group group) {
            return group.isScalar() ? null : hoistEqualities(group);
        }
        if (plan instanceof Over || (plan instanceof Order order && order.dropsRows() && order.hasPlainBounds())) {
            return hoistEqualities(plan);
        }
        Lifted below = plan instanceof Branching ? null : hoist(plan.input());
        if (below == null) {
            return null;
        } else if (plan instanceof Select select) {
            return hoistConjuncts(below, select.conjuncts);
        } else if (plan instanceof Extend extend) {
            return hoistDefinitions(below, extend);
        } else if (plan instanceof Order order) {
            return order.dropsRows() ? null : below;
        } else if (plan instanceof SidedJoin join) {
            boolean independent = join.type != JoinRelType.FULL
                    && !join.right().free().intersects(outer)
                    && canStay(join.expressions(), below);
            return independent ? below.over(join.withInput(below.core())) : null;
        }
        return null;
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
            // A correlated conjunct guards those before it too, as an index on its column would.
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
    Lifted hoistEqualities(Plan node) {
        Lifted below = hoist(node.input());
        if (below == null || !canStay(node.expressions(), below)) {
            return null;
        }
        ImmutableBitSet inner = below.core().columns();
        Map<Column, RexNode> computedKeys = new LinkedHashMap<>();
        List<Column> keys = new ArrayList<>();
        List<RexNode> conjuncts = new ArrayList<>();
        for (RexNode conjunct : below.conjuncts()) {
            if (!Columns.anyIn(conjunct, inner)) {
                conjuncts.add(conjunct);
                continue;
            }
            Equality equality = Equality.of(conjunct);
            if (equality != null && Columns.anyIn(equality.right(), inner)) {
                equality = equality.flip();
            }
            if (equality == null
                    || Columns.anyIn(equality.right(), inner)
                    || !Columns.allIn(equality.left(), inner)
                    || context.hazards.canFail(equality.left())) {
                return null;
            }
            Column key = context.define("$key", equality.left(), computedKeys);
            keys.add(key);
            conjuncts.add(equality.between(key, equality.right(), context.rex));
        }
        Plan partitioned = Partitioning.by(keys, node, Extend.of(below.core(), computedKeys), context);
        return new Lifted(partitioned, conjuncts, node instanceof Group ? Map.of() : below.definitions());
    }
}
