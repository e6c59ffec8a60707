package dev.tufa.rules.physical;

import dev.tufa.enforcers.PhysicalRel;
import java.util.List;
import org.apache.calcite.rex.RexLiteral;

/** Constant rows. */
public final class PhysicalValues extends PhysicalRel {

    private final List<? extends List<RexLiteral>> tuples;

    PhysicalValues(Header header, List<? extends List<RexLiteral>> tuples) {
        super(header);
        this.tuples = tuples;
    }

    public List<? extends List<RexLiteral>> tuples() {
        return tuples;
    }

    @Override
    protected PhysicalValues with(Header header) {
        return new PhysicalValues(header, tuples);
    }
}
