package dev.tufa.rules.rewrite.local;

import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.rules.rewrite.scalar.Rule;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Sort;
import org.jspecify.annotations.Nullable;

/**
 * Copies a limit, or a top-N on the left's fields, to the left input of a join that gives each left row at least once:
 * the first N results need only the first N left rows. The offset is applied above alone. It ends because a limited
 * input is not limited again.
 */
final class PushLimitThroughOuterJoin extends LocalRule<Sort> {
    private final Expressions rex;

    PushLimitThroughOuterJoin(Context context) {
        super(Rule.PUSH_LIMIT_THROUGH_OUTER_JOIN, Sort.class, context.rules);
        rex = context.rex;
    }

    static boolean keepsLeftRows(RelNode rel) {
        return rel instanceof Join join
                && (join.getJoinType() == JoinRelType.LEFT || join.getJoinType() == JoinRelType.LEFT_MARK);
    }

    @Override
    @Nullable
    RelNode rewrite(Sort sort) {
        RelNode join = inputOf(sort);
        if (!keepsLeftRows(join)) {
            return null;
        }
        RelNode left = join.getInput(0);
        int leftFields = left.getRowType().getFieldCount();
        RelNode limited = sort.getCollation().getKeys().stream().allMatch(key -> key < leftFields)
                ? Limits.cut(left, sort, rex)
                : left;
        return limited == left
                ? null
                : sort.copy(
                        sort.getTraitSet(), List.of(join.copy(join.getTraitSet(), List.of(limited, join.getInput(1)))));
    }
}
