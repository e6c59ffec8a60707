package dev.tufa.rules.rewrite.unnest;

import dev.tufa.rules.rewrite.plan.Apply;
import dev.tufa.rules.rewrite.plan.Constants;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Extend;
import dev.tufa.rules.rewrite.plan.Generate;
import dev.tufa.rules.rewrite.plan.Group;
import dev.tufa.rules.rewrite.plan.InnerJoin;
import dev.tufa.rules.rewrite.plan.Mark;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Repeatability;
import dev.tufa.rules.rewrite.plan.Select;
import dev.tufa.rules.rewrite.plan.SidedJoin;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Rule;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Turns an {@link Apply} into an ordinary join where that needs no domain. */
public final class DependentJoins {
    private final Context context;

    public DependentJoins(Context context) {
        this.context = context;
    }

    /** Returns a plan that still holds an apply if the correlation cannot be hoisted. */
    public Plan simplify(Apply apply) {
        Plan right = apply.right();
        boolean mayHoist = !right.free().isEmpty()
                && context.rules.allow(Rule.HOIST_CORRELATION)
                && !Repeatability.isVolatile(right);
        // What reads a plan further out is hoisted too if it can be, to go on rising when that plan's turn comes.
        Plan hoisted = mayHoist ? hoist(apply, right.free()) : null;
        if (hoisted != null) {
            return hoisted;
        }
        if (apply.correlation().isEmpty()) {
            return join(apply, Lifted.none(right));
        }
        if (!mayHoist) {
            return apply;
        }
        hoisted = apply.correlation().equals(right.free()) ? null : hoist(apply, apply.correlation());
        if (hoisted != null) {
            return hoisted;
        }
        if (apply.type == JoinRelType.LEFT && Lifted.peel(right).conjuncts().isEmpty() && hasOneRow(right)) {
            return simplify(new Apply(JoinRelType.INNER, apply.left(), right, null));
        }
        // An operator that works row by row can as well work on the joined rows.
        boolean rowByRow = right instanceof Extend || right instanceof Select || right instanceof Generate;
        if (apply.type == JoinRelType.INNER && rowByRow && (right instanceof Generate || hasSimpleCore(right))) {
            context.rules.fire(Rule.HOIST_CORRELATION);
            return right.withInput(simplify(new Apply(apply.type, apply.left(), right.input(), null)));
        }
        return apply;
    }

    private @Nullable Plan hoist(Apply apply, ImmutableBitSet outer) {
        Hoister hoister = new Hoister(context, outer);
        boolean scalar = isScalarAggregation(apply);
        Lifted lifted = scalar ? hoister.hoistEqualities(apply.right()) : hoister.hoist(apply.right());
        if (lifted == null) {
            return null;
        }
        context.rules.fire(Rule.HOIST_CORRELATION);
        return scalar
                ? Partitioning.joinScalar(apply.left(), (Group) lifted.core(), lifted.conjuncts(), context)
                : join(apply, lifted);
    }

    private static boolean hasSimpleCore(Plan plan) {
        return hasOneRow(plan) || Lifted.peel(plan).core() instanceof Generate;
    }

    /** Whether a plan has exactly one row before the filters at its top. */
    static boolean hasOneRow(Plan plan) {
        Plan core = Lifted.peel(plan).core();
        return (core instanceof Group group && group.isScalar())
                || (core instanceof Constants constants && constants.tuples.size() == 1);
    }

    static boolean isScalarAggregation(Apply apply) {
        return apply.mark == null && apply.right() instanceof Group group && group.isScalar();
    }

    Plan join(Apply apply, Lifted right) {
        Plan left = apply.left();
        if (apply.mark != null) {
            Mark mark = new Mark(apply.mark.column(), right.inline(apply.mark.test()));
            return new SidedJoin(apply.type, left, right.core(), right.conjuncts(), mark);
        }
        if (apply.type == JoinRelType.INNER) {
            return Extend.of(InnerJoin.of(left, right.core(), right.conjuncts(), context.hazards), right.definitions());
        }
        Map<Column, RexNode> marker = new LinkedHashMap<>();
        Map<Column, RexNode> padded = new LinkedHashMap<>();
        if (!right.definitions().isEmpty()) {
            Column matched = context.define("matched", context.rex.always, marker);
            right.definitions().forEach((column, value) -> padded.put(column, context.rex.when(matched, value)));
        }
        return Extend.of(new SidedJoin(apply.type, left, Extend.of(right.core(), marker), right.conjuncts()), padded);
    }
}
