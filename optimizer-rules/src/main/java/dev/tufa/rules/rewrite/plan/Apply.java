package dev.tufa.rules.rewrite.plan;

import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** An inner, left or mark join whose right input reads the left's columns, and so is evaluated for each left row. */
public final class Apply extends Pairing {
    public Apply(JoinRelType type, Plan left, Plan right, @Nullable Mark mark) {
        super(type, left, right, mark);
    }

    /** The left's columns that the right reads. */
    public ImmutableBitSet correlation() {
        return right().free().intersect(left().columns());
    }

    @Override
    public List<RexNode> expressions() {
        return withTest(List.of());
    }

    @Override
    public Plan copy(List<Plan> newInputs, Mapping mapping) {
        return new Apply(type, newInputs.get(0), newInputs.get(1), Mark.map(mark, mapping));
    }
}
