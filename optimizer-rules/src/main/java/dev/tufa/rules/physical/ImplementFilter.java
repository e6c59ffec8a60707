package dev.tufa.rules.physical;

import dev.tufa.cost.Cost;
import dev.tufa.enforcers.Estimate;
import dev.tufa.enforcers.Group;
import dev.tufa.enforcers.Input;
import dev.tufa.enforcers.Memo;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;

/** Implements a Filter that is not directly above a scan. */
final class ImplementFilter {
    private ImplementFilter() {}

    static Group of(Memo memo, Estimate estimate, Input input, RexNode condition) {
        Cost cost = memo.costs().evaluate(input.rows(), Expressions.calls(condition), estimate.rows());
        int[] sources = IntStream.range(0, input.columnCount()).toArray();
        return new RowOperator(sources, true, cost, header -> new PhysicalFilter(header, condition))
                .seed(memo.newGroup(estimate, Expressions.equate(input.equalColumns(), condition)), input);
    }
}
