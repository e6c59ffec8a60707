package dev.tufa.rules.physical;

import dev.tufa.enforcers.PhysicalRel;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/** Computes each output column from an input row. */
public final class PhysicalProject extends PhysicalRel {

    private final List<RexNode> expressions;

    PhysicalProject(Header header, List<RexNode> expressions) {
        super(header);
        this.expressions = expressions;
    }

    public List<RexNode> expressions() {
        return expressions;
    }

    @Override
    protected PhysicalProject with(Header header) {
        return new PhysicalProject(header, expressions);
    }
}
