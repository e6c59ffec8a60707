package dev.tufa.rules.rewrite.local;

import com.google.common.math.LongMath;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Order;
import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.rules.rewrite.scalar.Rule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalSort;
import org.jspecify.annotations.Nullable;

/**
 * Merges a limit into the sort or limit below it, whose order it keeps or repeats. It ends because it leaves one node
 * fewer.
 */
final class MergeLimits extends LocalRule<Sort> {
    private final Expressions rex;

    MergeLimits(Context context) {
        super(Rule.MERGE_LIMITS, Sort.class, context.rules);
        rex = context.rex;
    }

    @Override
    @Nullable
    RelNode rewrite(Sort top) {
        if (!(inputOf(top) instanceof Sort bottom)
                || Limits.rowsNeeded(top) < 0
                || !bottom.getCollation().satisfies(top.getCollation())
                || (Limits.rowsNeeded(bottom) < 0 && (bottom.offset != null || bottom.fetch != null))) {
            return null;
        }
        long skipped = Math.max(Order.count(top.offset), 0);
        long offset = LongMath.saturatedAdd(skipped, Math.max(Order.count(bottom.offset), 0));
        long fetch = Order.count(top.fetch);
        if (bottom.fetch != null) {
            fetch = Math.min(fetch, Math.max(Order.count(bottom.fetch) - skipped, 0));
        }
        return LogicalSort.create(
                bottom.getInput(), bottom.getCollation(), offset == 0 ? null : rex.integer(offset), rex.integer(fetch));
    }
}
