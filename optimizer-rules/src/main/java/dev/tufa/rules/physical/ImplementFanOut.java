package dev.tufa.rules.physical;

import dev.tufa.cost.Cost;
import dev.tufa.enforcers.Estimate;
import dev.tufa.enforcers.Group;
import dev.tufa.enforcers.Input;
import dev.tufa.enforcers.Memo;
import dev.tufa.spi.rel.Expand;
import dev.tufa.spi.rel.Unnest;
import org.apache.calcite.util.Util;

/** Implements the operators that make several rows of each input row. */
final class ImplementFanOut {
    private ImplementFanOut() {}

    static Group expand(Memo memo, Estimate estimate, Expand expand, Input input) {
        int[] sources = Expressions.commonSources(expand.projections());
        int calls = expand.projections().stream().mapToInt(Expressions::calls).sum();
        Cost cost = memo.costs().evaluate(input.rows(), calls, estimate.rows());
        return new RowOperator(sources, false, cost, header -> new PhysicalExpand(header, expand.projections()))
                .seed(memo.newGroup(estimate, input.equalColumns().select(sources)), input);
    }

    static Group unnest(Memo memo, Estimate estimate, Unnest unnest, Input input) {
        int[] sources = Expressions.leading(
                Util.range(input.columnCount()), estimate.rowType().getFieldCount());
        Cost cost = memo.costs().evaluate(estimate.rows(), unnest.calls().size(), estimate.rows());
        return new RowOperator(
                        sources, false, cost, header -> new PhysicalUnnest(header, unnest.calls(), unnest.ordinality()))
                .seed(memo.newGroup(estimate, input.equalColumns().select(sources)), input);
    }
}
