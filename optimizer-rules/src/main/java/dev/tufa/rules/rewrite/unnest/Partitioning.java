package dev.tufa.rules.rewrite.unnest;

import com.google.common.math.LongMath;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Extend;
import dev.tufa.rules.rewrite.plan.Group;
import dev.tufa.rules.rewrite.plan.Measure;
import dev.tufa.rules.rewrite.plan.Order;
import dev.tufa.rules.rewrite.plan.Over;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Select;
import dev.tufa.rules.rewrite.plan.SidedJoin;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Expressions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Makes an operator that looks at all its rows together look at those of each value of some keys apart. */
final class Partitioning {
    private Partitioning() {}

    /** A {@link Group}, {@link Over} or {@link Order} over a new input. A scalar group loses its row for no input. */
    static Plan by(List<Column> keys, Plan node, Plan input, Context context) {
        if (node instanceof Group group) {
            return new Group(input, Expressions.concat(group.keys, keys), group.measures);
        }
        if (node instanceof Over over) {
            return new Over(input, Expressions.concat(keys, over.partition), over.order, over.calls);
        }
        Order order = (Order) node;
        if (!order.dropsRows()) {
            return input;
        }
        Over numbered = Over.numbering(input, keys, order.keys, context);
        Expressions rex = context.rex;
        long skipped = Math.max(Order.count(order.offset), 0);
        List<RexNode> bounds = new ArrayList<>();
        if (skipped > 0) {
            bounds.add(rex.test(SqlStdOperatorTable.GREATER_THAN, numbered.number(), rex.integer(skipped)));
        }
        if (order.fetch != null) {
            long last = LongMath.saturatedAdd(skipped, Order.count(order.fetch));
            bounds.add(rex.test(SqlStdOperatorTable.LESS_THAN_OR_EQUAL, numbered.number(), rex.integer(last)));
        }
        return Select.of(numbered, bounds);
    }

    /**
     * Joins each left row to its group of what was a scalar aggregation. A row with no group gets the results for no
     * input: null, but zero for a count. Forgetting that is the "COUNT bug".
     */
    static Plan joinScalar(Plan left, Group partitioned, List<RexNode> conditions, Context context) {
        Map<Column, RexNode> counts = new LinkedHashMap<>();
        List<Measure> measures = new ArrayList<>();
        for (Measure measure : partitioned.measures) {
            if (measure.startsAtZero()) {
                Column padded = context.columns.copy(measure.column());
                RexNode zero = context.rex.as(padded.getType(), context.rex.integer(0));
                counts.put(measure.column(), context.rex.coalesce(padded, zero));
                measures.add(measure.into(padded));
            } else {
                measures.add(measure);
            }
        }
        Plan right = new Group(partitioned.input(), partitioned.keys, measures);
        return Extend.of(new SidedJoin(JoinRelType.LEFT, left, right, conditions), counts);
    }
}
