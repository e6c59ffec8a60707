package dev.tufa.rules.rewrite.local;

import com.google.common.math.LongMath;
import dev.tufa.rules.rewrite.plan.Order;
import dev.tufa.rules.rewrite.scalar.Expressions;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalSort;

/** What the rules about limits share. */
final class Limits {
    private Limits() {}

    /** How many of its input's first rows a sort looks at, or -1 if that is not a known number. */
    static long rowsNeeded(Sort sort) {
        long offset = sort.offset == null ? 0 : Order.count(sort.offset);
        long fetch = Order.count(sort.fetch);
        return offset < 0 || fetch < 0 ? -1 : LongMath.saturatedAdd(offset, fetch);
    }

    /** An input cut to the rows that a sort above may need. Returns the input itself if it has no more than that. */
    static RelNode cut(RelNode input, Sort sort, Expressions rex) {
        long rows = rowsNeeded(sort);
        return (rows < 0 || hasAtMost(input.stripped(), rows))
                ? input
                : LogicalSort.create(input, sort.getCollation(), null, rex.integer(rows));
    }

    private static boolean hasAtMost(RelNode rel, long rows) {
        if (rel instanceof Project) {
            return hasAtMost(LocalRule.inputOf(rel), rows);
        } else if (rel instanceof Values values) {
            return values.tuples.size() <= rows;
        } else if (rel instanceof Aggregate aggregate) {
            return aggregate.getGroupCount() == 0;
        }
        return rel instanceof Sort sort && Order.count(sort.fetch) >= 0 && Order.count(sort.fetch) <= rows;
    }
}
