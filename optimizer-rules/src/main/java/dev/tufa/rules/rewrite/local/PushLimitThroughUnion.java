package dev.tufa.rules.rewrite.local;

import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.rules.rewrite.scalar.Rule;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.jspecify.annotations.Nullable;

/**
 * Copies a limit or top-N to each branch of a UNION ALL, as the first N of all are among each branch's first N. The
 * offset is applied above alone. It ends because a limited branch is not limited again.
 */
final class PushLimitThroughUnion extends LocalRule<Sort> {
    private final Expressions rex;

    PushLimitThroughUnion(Context context) {
        super(Rule.PUSH_LIMIT_THROUGH_UNION, Sort.class, context.rules);
        rex = context.rex;
    }

    @Override
    @Nullable
    RelNode rewrite(Sort sort) {
        if (!(inputOf(sort) instanceof Union union)) {
            return null;
        }
        List<RelNode> branches = union.getInputs().stream()
                .map(branch -> Limits.cut(branch, sort, rex))
                .toList();
        return branches.equals(union.getInputs())
                ? null
                : sort.copy(sort.getTraitSet(), List.of(union.copy(union.getTraitSet(), branches)));
    }
}
