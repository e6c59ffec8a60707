package dev.tufa.rules.rewrite.filter;

import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Extend;
import dev.tufa.rules.rewrite.plan.InnerJoin;
import dev.tufa.rules.rewrite.plan.Mark;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Select;
import dev.tufa.rules.rewrite.plan.SidedJoin;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Equality;
import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.rules.rewrite.scalar.Hazards;
import dev.tufa.rules.rewrite.scalar.Nulls;
import dev.tufa.rules.rewrite.scalar.Rule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Pushes conjuncts into outer, semi, anti and mark joins, first making each the simplest kind that it can be. */
final class SidedJoinFilters {
    private final FilterPusher pusher;
    private final Context context;
    private final Expressions rex;
    private final ImpliedFilters implied;

    SidedJoinFilters(FilterPusher pusher, Context context) {
        this.pusher = pusher;
        this.context = context;
        this.rex = context.rex;
        this.implied = new ImpliedFilters(context);
    }

    Plan push(SidedJoin join, List<RexNode> conjuncts, ImmutableBitSet rejected) {
        Plan simpler =
                join.mark != null ? withoutMark(join, join.mark, conjuncts) : lessOuter(join, conjuncts, rejected);
        if (simpler == null && join.type == JoinRelType.LEFT) {
            simpler = asAntiJoin(join, conjuncts);
        }
        if (simpler != null) {
            return pusher.filter(simpler, conjuncts, rejected);
        }
        List<RexNode> conditions = context.simplifier.conjuncts(join.conditions, join::isNotNullInPairs);
        if (join.type == JoinRelType.FULL) {
            return pusher.place(
                    new SidedJoin(join.type, pusher.push(join.left()), pusher.push(join.right()), conditions),
                    conjuncts);
        }
        return pushToInputs(join, conditions, conjuncts, rejected);
    }

    /** A mark that must be true makes a semi join. One that must be false, and cannot be null, makes an anti join. */
    private @Nullable Plan withoutMark(SidedJoin join, Mark mark, List<RexNode> conjuncts) {
        boolean semi = conjuncts.contains(mark.column());
        boolean anti = !semi && conjuncts.contains(rex.not(mark.column())) && join.isNotNullInPairs(mark.test());
        if (!(semi || anti) || !context.rules.fire(Rule.CONVERT_MARK_JOIN)) {
            return null;
        }
        List<RexNode> conditions = Expressions.concat(join.conditions, Expressions.conjuncts(mark.test()));
        return Extend.of(
                new SidedJoin(semi ? JoinRelType.SEMI : JoinRelType.ANTI, join.left(), join.right(), conditions),
                Map.of(mark.column(), rex.bool(semi)));
    }

    /** A side need not be padded with nulls if such rows are discarded above. */
    private @Nullable Plan lessOuter(SidedJoin join, List<RexNode> conjuncts, ImmutableBitSet rejected) {
        if (!join.type.isOuterJoin() || !context.rules.allow(Rule.SIMPLIFY_OUTER_JOIN)) {
            return null;
        }
        boolean padsRight = !discardsPadding(join.right(), conjuncts, rejected);
        boolean padsLeft = join.type == JoinRelType.FULL && !discardsPadding(join.left(), conjuncts, rejected);
        if (padsRight && (padsLeft || join.type == JoinRelType.LEFT)) {
            return null;
        }
        context.rules.fire(Rule.SIMPLIFY_OUTER_JOIN);
        if (padsRight) {
            return new SidedJoin(JoinRelType.LEFT, join.left(), join.right(), join.conditions);
        }
        return padsLeft
                ? new SidedJoin(JoinRelType.LEFT, join.right(), join.left(), join.conditions)
                : InnerJoin.of(join.left(), join.right(), join.conditions, context.hazards);
    }

    private boolean discardsPadding(Plan side, List<RexNode> conjuncts, ImmutableBitSet rejected) {
        if (rejected.intersects(side.columns())) {
            return true;
        }
        for (RexNode conjunct : conjuncts) {
            if (Columns.anyIn(conjunct, side.columns())) {
                Map<Column, RexNode> nulls = new HashMap<>();
                for (Column column : context.columns.in(Columns.of(conjunct).intersect(side.columns()))) {
                    nulls.put(column, rex.nullOf(column.getType()));
                }
                if (FilterPusher.isContradiction(
                        context.simplifier.conjuncts(List.of(Columns.replace(conjunct, nulls)), column -> false))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** If a column that no matched row leaves null must be null, only the unmatched rows are wanted. */
    private @Nullable Plan asAntiJoin(SidedJoin join, List<RexNode> conjuncts) {
        for (RexNode conjunct : conjuncts) {
            if (conjunct.getKind() == SqlKind.IS_NULL
                    && Expressions.operand(conjunct, 0) instanceof Column column
                    && Select.of(join.right(), join.conditions).isNotNull(column)
                    && context.rules.fire(Rule.CONVERT_OUTER_JOIN_TO_ANTI)) {
                return context.padded(
                        new SidedJoin(JoinRelType.ANTI, join.left(), join.right(), join.conditions),
                        join.right().columns());
            }
        }
        return null;
    }

    private Plan pushToInputs(
            SidedJoin join, List<RexNode> conditions, List<RexNode> conjuncts, ImmutableBitSet rejected) {
        Hazards hazards = context.hazards;
        ImmutableBitSet leftColumns = join.left().columns();
        ImmutableBitSet rightColumns = join.right().columns();
        ImmutableBitSet added = join.columns().except(leftColumns);
        boolean semi = join.type == JoinRelType.SEMI;
        Predicate<RexNode> onLeft = conjunct -> !Columns.anyIn(conjunct, added);
        Split above = semi || join.type == JoinRelType.ANTI
                ? Split.safely(conjuncts, onLeft, hazards)
                : Split.inOrder(conjuncts, onLeft, hazards);
        Split toRight = Split.safely(conditions, each -> !Columns.anyIn(each, leftColumns), hazards);
        Split toLeft = Split.safely(toRight.staying(), each -> semi && !Columns.anyIn(each, rightColumns), hazards);
        if (!above.moving().isEmpty() || toLeft.staying().size() < conditions.size()) {
            context.rules.fire(Rule.PUSH_FILTERS);
        }
        List<RexNode> remaining = toLeft.staying();
        ImmutableBitSet unmatched = Nulls.rejectedBy(conditions);

        List<RexNode> leftFilters = Expressions.concat(toLeft.moving(), above.moving());
        leftFilters.addAll(implied.fromOrs(above.staying(), leftColumns));
        if (semi) {
            leftFilters.addAll(impliedFor(join.left(), join.right(), conditions));
        }
        Plan left = leftFilters.size() == above.moving().size()
                ? pusher.push(join.left(), leftFilters, semi ? rejected.union(unmatched) : rejected)
                : pusher.filter(join.left(), leftFilters, semi ? rejected.union(unmatched) : rejected);
        Plan right = pusher.filter(
                join.right(),
                Expressions.concat(toRight.moving(), impliedFor(join.right(), left, conditions)),
                unmatched);
        return pusher.place(
                new SidedJoin(join.type, left, right, guardKeys(remaining, leftColumns), join.mark), above.staying());
    }

    /** What a row of one input must pass to match any row of the other. */
    private List<RexNode> impliedFor(Plan target, Plan other, List<RexNode> conditions) {
        List<RexNode> filters = implied.fromOrs(
                conditions.stream()
                        .filter(each -> Columns.anyIn(each, other.columns()))
                        .toList(),
                target.columns());
        for (Equality equality : Equality.bothWays(conditions)) {
            if (equality.left() instanceof Column to
                    && equality.right() instanceof Column from
                    && target.columns().get(to.id())
                    && other.columns().get(from.id())) {
                List<RexCall> tests = implied.testsOf(from, other, conditions);
                if (!tests.isEmpty()) {
                    filters.addAll(implied.transfer(tests, to, implied.testsOf(to, target, List.of())));
                }
            }
        }
        return filters;
    }

    /** A hash key is computed for every left row, so one that can fail takes along the conditions that guard it. */
    private List<RexNode> guardKeys(List<RexNode> conditions, ImmutableBitSet left) {
        List<RexNode> guards = new ArrayList<>();
        List<RexNode> guarded = new ArrayList<>();
        for (RexNode condition : conditions) {
            if (Columns.allIn(condition, left) && !Hazards.isVolatile(condition)) {
                guards.add(condition);
            } else if (!guards.isEmpty() && Equality.of(condition) != null) {
                RexNode guard = rex.and(guards);
                condition = Expressions.mapOperands((RexCall) condition, key -> {
                    boolean exposed = Columns.allIn(key, left)
                            && context.hazards.canFail(key)
                            && !(key.getKind() == SqlKind.CASE && guard.equals(Expressions.operand(key, 0)));
                    return exposed ? rex.when(guard, key) : key;
                });
            }
            guarded.add(condition);
        }
        return guarded;
    }
}
