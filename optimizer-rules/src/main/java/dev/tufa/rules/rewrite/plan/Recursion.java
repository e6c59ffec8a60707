package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.spi.rel.RecursiveUnion;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/** A recursive union of two inputs, the seed and the step. */
public final class Recursion extends Branching {
    public final RecursiveUnion source;

    public Recursion(RecursiveUnion source, List<Plan> inputs, List<Column> row, List<List<RexNode>> values) {
        super(inputs, row, values);
        this.source = source;
    }

    @Override
    public Plan copy(List<Plan> newInputs, Mapping mapping) {
        return new Recursion(source, newInputs, mapping.columns(row), mapping.rows(values));
    }
}
