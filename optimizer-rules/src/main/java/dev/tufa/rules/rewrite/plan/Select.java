package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.rules.rewrite.scalar.Nulls;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** The rows for which all conjuncts are true. Each conjunct guards those after it. */
public final class Select extends Plan {
    public final List<RexNode> conjuncts;

    private Select(Plan input, List<RexNode> conjuncts) {
        super(List.of(input));
        this.conjuncts = conjuncts;
    }

    public static Plan of(Plan input, List<RexNode> conjuncts) {
        if (conjuncts.isEmpty()) {
            return input;
        }
        return input instanceof Select below
                ? new Select(below.input(), Expressions.concat(below.conjuncts, conjuncts))
                : new Select(input, conjuncts);
    }

    @Override
    public List<RexNode> expressions() {
        return conjuncts;
    }

    @Override
    public Plan copy(List<Plan> newInputs, Mapping mapping) {
        return of(newInputs.get(0), mapping.expressions(conjuncts));
    }

    @Override
    ImmutableBitSet deriveColumns() {
        return input().columns();
    }

    @Override
    ImmutableBitSet deriveNotNull() {
        return input().notNull().union(Nulls.rejectedBy(conjuncts).intersect(columns()));
    }
}
