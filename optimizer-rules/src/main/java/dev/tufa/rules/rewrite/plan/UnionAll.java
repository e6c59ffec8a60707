package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Column;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/** The rows of all its inputs. */
public final class UnionAll extends Branching {
    public UnionAll(List<Plan> inputs, List<Column> row, List<List<RexNode>> values) {
        super(inputs, row, values);
    }

    @Override
    public Plan copy(List<Plan> newInputs, Mapping mapping) {
        return new UnionAll(newInputs, mapping.columns(row), mapping.rows(values));
    }
}
