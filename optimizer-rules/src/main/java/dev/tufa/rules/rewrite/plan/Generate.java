package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.spi.rel.Unnest;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Each input row once per value of some set-returning calls; see {@link Unnest}. */
public final class Generate extends Plan {
    public final List<RexNode> calls;

    /** A column for each call, and then the ordinality if it is wanted. */
    public final List<Column> added;

    public Generate(Plan input, List<RexNode> calls, List<Column> added) {
        super(List.of(input));
        this.calls = calls;
        this.added = added;
    }

    public boolean hasOrdinality() {
        return added.size() > calls.size();
    }

    @Override
    public List<RexNode> expressions() {
        return calls;
    }

    @Override
    public Plan copy(List<Plan> newInputs, Mapping mapping) {
        List<RexNode> mapped = calls.stream()
                .<RexNode>map(call -> Expressions.mapOperands((RexCall) call, mapping::expression))
                .toList();
        return new Generate(newInputs.get(0), mapped, mapping.columns(added));
    }

    @Override
    ImmutableBitSet deriveColumns() {
        return input().columns().union(Columns.of(added));
    }

    @Override
    ImmutableBitSet deriveNotNull() {
        return input().notNull().union(Columns.of(added.subList(calls.size(), added.size())));
    }
}
