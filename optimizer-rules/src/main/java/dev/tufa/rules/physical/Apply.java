package dev.tufa.rules.physical;

import dev.tufa.enforcers.PhysicalRel;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.JoinRelType;

/**
 * Runs input 1 once for each row of input 0, with that row bound to a correlation variable, and joins the two. Input 0
 * is single, and input 1 has no Exchange.
 */
public final class Apply extends PhysicalRel {

    private final JoinRelType type;
    private final CorrelationId variable;

    Apply(Header header, JoinRelType type, CorrelationId variable) {
        super(header);
        this.type = type;
        this.variable = variable;
    }

    /** INNER or LEFT. */
    public JoinRelType type() {
        return type;
    }

    public CorrelationId variable() {
        return variable;
    }

    @Override
    protected Apply with(Header header) {
        return new Apply(header, type, variable);
    }
}
