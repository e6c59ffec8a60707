package dev.tufa.rules.physical;

import dev.tufa.enforcers.PhysicalRel;
import java.util.List;
import org.apache.calcite.rel.core.Window;

/**
 * Appends to each input row the values of window functions that share one partitioning and order. It sorts for itself
 * and promises no order.
 */
public final class PhysicalWindow extends PhysicalRel {

    private final List<Window.Group> groups;

    PhysicalWindow(Header header, List<Window.Group> groups) {
        super(header);
        this.groups = groups;
    }

    /** One for each frame, all with the same keys and order keys; their calls, in turn, give the new columns. Arguments are input columns or literals, and frame offsets refer to no column. */
    public List<Window.Group> groups() {
        return groups;
    }

    @Override
    protected PhysicalWindow with(Header header) {
        return new PhysicalWindow(header, groups);
    }
}
