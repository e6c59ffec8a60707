package dev.tufa.rules.rewrite.plan;

import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** A left, full, semi, anti or mark join. Two rows match if all the conditions are true. */
public final class SidedJoin extends Pairing {
    public final List<RexNode> conditions;

    public SidedJoin(JoinRelType type, Plan left, Plan right, List<RexNode> conditions, @Nullable Mark mark) {
        super(type, left, right, mark);
        this.conditions = conditions;
    }

    public SidedJoin(JoinRelType type, Plan left, Plan right, List<RexNode> conditions) {
        this(type, left, right, conditions, null);
    }

    @Override
    public List<RexNode> expressions() {
        return withTest(conditions);
    }

    @Override
    public Plan copy(List<Plan> newInputs, Mapping mapping) {
        return new SidedJoin(
                type, newInputs.get(0), newInputs.get(1), mapping.expressions(conditions), Mark.map(mark, mapping));
    }
}
