package dev.tufa.rules.join;

import dev.tufa.rules.join.search.JoinTree;
import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** A join order with its predicates placed, written in the region's columns. */
sealed interface Step {
    JoinTree tree();

    /** Conjuncts that run on the step's rows, in this order. */
    List<RexNode> filters();

    /** The columns that the steps above read. */
    ImmutableBitSet columns();

    /** Reads one of the region's inputs. */
    record Read(JoinTree tree, List<RexNode> filters, ImmutableBitSet columns) implements Step {}

    /** Joins two steps. */
    record Join(
            JoinTree tree,
            JoinRelType type,
            Step left,
            Step right,
            RexNode condition,
            List<RexNode> filters,
            ImmutableBitSet columns)
            implements Step {
        /** Whether the right side's rows appear in the result, rather than being only tested. */
        boolean showsRight() {
            return type == JoinRelType.INNER || type == JoinRelType.LEFT;
        }
    }
}
