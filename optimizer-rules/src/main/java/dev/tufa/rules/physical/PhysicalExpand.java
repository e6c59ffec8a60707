package dev.tufa.rules.physical;

import dev.tufa.enforcers.PhysicalRel;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/** Yields each input row once per list of expressions. */
public final class PhysicalExpand extends PhysicalRel {

    private final List<List<RexNode>> projections;

    PhysicalExpand(Header header, List<List<RexNode>> projections) {
        super(header);
        this.projections = projections;
    }

    public List<List<RexNode>> projections() {
        return projections;
    }

    @Override
    protected PhysicalExpand with(Header header) {
        return new PhysicalExpand(header, projections);
    }
}
