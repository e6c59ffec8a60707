package dev.tufa.rules.physical;

import dev.tufa.enforcers.PhysicalRel;
import org.apache.calcite.rex.RexNode;

/** Keeps the rows for which a condition is true. */
public final class PhysicalFilter extends PhysicalRel {

    private final RexNode condition;

    PhysicalFilter(Header header, RexNode condition) {
        super(header);
        this.condition = condition;
    }

    public RexNode condition() {
        return condition;
    }

    @Override
    protected PhysicalFilter with(Header header) {
        return new PhysicalFilter(header, condition);
    }
}
