package dev.tufa.rules.physical;

import dev.tufa.spi.Evaluator;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** A join's condition, split into equalities to hash on and the rest. Expressions are over both inputs' columns. */
record JoinCondition(List<Equality> equalities, List<RexNode> rest) {
    /** A conjunct that compares an expression over the left input with one over the right. */
    record Equality(RexNode left, RexNode right, HashJoin.Nulls nulls) {}

    /**
     * Hashes on the best kind of equality that there is. A key is computed for every row of its input, not just for
     * pairs that pass the earlier conjuncts, so keys that can fail come second. Null-aware ones come last, and alone.
     */
    static JoinCondition of(Join join, Evaluator evaluator) {
        List<RexNode> conjuncts = Expressions.conjuncts(join.getCondition());
        List<@Nullable Equality> candidates = new ArrayList<>();
        int[] ranks = new int[conjuncts.size()];
        int best = Integer.MAX_VALUE;
        for (int i = 0; i < ranks.length; i++) {
            Equality equality = equality(conjuncts.get(i), join);
            candidates.add(equality);
            if (equality != null) {
                boolean canFail = evaluator.canFailAnywhere(equality.left) || evaluator.canFailAnywhere(equality.right);
                ranks[i] = equality.nulls == HashJoin.Nulls.UNKNOWN ? 2 + i : canFail ? 1 : 0;
                best = Math.min(best, ranks[i]);
            }
        }
        List<Equality> equalities = new ArrayList<>();
        List<RexNode> rest = new ArrayList<>();
        for (int i = 0; i < ranks.length; i++) {
            Equality equality = candidates.get(i);
            if (equality != null && ranks[i] == best) {
                equalities.add(equality);
            } else {
                rest.add(conjuncts.get(i));
            }
        }
        return new JoinCondition(equalities, rest);
    }

    private static @Nullable Equality equality(RexNode conjunct, Join join) {
        boolean wrapped = conjunct.isA(SqlKind.IS_TRUE) || conjunct.isA(SqlKind.IS_NOT_FALSE);
        RexNode comparison = wrapped ? ((RexCall) conjunct).getOperands().get(0) : conjunct;
        HashJoin.Nulls nulls;
        if (comparison.isA(SqlKind.IS_NOT_DISTINCT_FROM)) {
            nulls = HashJoin.Nulls.MATCH_NULL;
        } else if (!comparison.isA(SqlKind.EQUALS)) {
            return null;
        } else if (conjunct.isA(SqlKind.IS_TRUE) || !comparison.getType().isNullable()) {
            nulls = HashJoin.Nulls.MATCH_NOTHING;
        } else if (!wrapped) {
            nulls = hasNullableMark(join) ? HashJoin.Nulls.UNKNOWN : HashJoin.Nulls.MATCH_NOTHING;
        } else if (join.getJoinType() == JoinRelType.ANTI) {
            nulls = HashJoin.Nulls.UNKNOWN;
        } else {
            return null;
        }
        RexNode a = ((RexCall) comparison).getOperands().get(0);
        RexNode b = ((RexCall) comparison).getOperands().get(1);
        int leftCount = join.getLeft().getRowType().getFieldCount();
        PhysicalJoin.Side sideOfA = side(a, leftCount);
        if (sideOfA == null
                || side(b, leftCount) != sideOfA.other()
                || !Expressions.hashAlike(a.getType(), b.getType())) {
            return null;
        }
        return sideOfA == PhysicalJoin.Side.LEFT ? new Equality(a, b, nulls) : new Equality(b, a, nulls);
    }

    private static boolean hasNullableMark(Join join) {
        return join.getJoinType() == JoinRelType.LEFT_MARK
                && Util.last(join.getRowType().getFieldList()).getType().isNullable();
    }

    /** The one input that an expression is a function of, if any. */
    private static PhysicalJoin.@Nullable Side side(RexNode expression, int leftCount) {
        if (expression instanceof RexInputRef column) {
            return column.getIndex() < leftCount ? PhysicalJoin.Side.LEFT : PhysicalJoin.Side.RIGHT;
        }
        ImmutableBitSet columns = RelOptUtil.InputFinder.bits(expression);
        if (columns.isEmpty() || !RexUtil.isDeterministic(expression)) {
            return null;
        }
        if (columns.length() <= leftCount) {
            return PhysicalJoin.Side.LEFT;
        }
        return columns.nextSetBit(0) >= leftCount ? PhysicalJoin.Side.RIGHT : null;
    }
}
