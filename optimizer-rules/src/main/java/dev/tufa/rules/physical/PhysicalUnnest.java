package dev.tufa.rules.physical;

import dev.tufa.enforcers.PhysicalRel;
import dev.tufa.spi.rel.Unnest;
import java.util.List;
import org.apache.calcite.rex.RexCall;

/** Appends the values of set-returning calls to each input row, as {@link Unnest} describes. */
public final class PhysicalUnnest extends PhysicalRel {

    private final List<RexCall> calls;
    private final boolean ordinality;

    PhysicalUnnest(Header header, List<RexCall> calls, boolean ordinality) {
        super(header);
        this.calls = calls;
        this.ordinality = ordinality;
    }

    public List<RexCall> calls() {
        return calls;
    }

    public boolean ordinality() {
        return ordinality;
    }

    @Override
    protected PhysicalUnnest with(Header header) {
        return new PhysicalUnnest(header, calls, ordinality);
    }
}
