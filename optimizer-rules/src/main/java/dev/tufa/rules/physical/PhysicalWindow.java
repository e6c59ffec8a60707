package dev.tufa.rules.physical;

import dev.tufa.enforcers.PhysicalRel;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.core.Window;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlAggFunction;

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

    /** Applies a shuttle to the arguments and frame offsets of some groups, and numbers their calls from 0. */
    public static List<Window.Group> rewrite(List<Window.Group> groups, RexShuttle shuttle) {
        List<Window.Group> rewritten = new ArrayList<>();
        int ordinal = 0;
        for (Window.Group group : groups) {
            List<Window.RexWinAggCall> calls = new ArrayList<>();
            for (Window.RexWinAggCall call : group.aggCalls) {
                calls.add(new Window.RexWinAggCall(
                        call.getParserPosition(),
                        (SqlAggFunction) call.getOperator(),
                        call.getType(),
                        shuttle.visitList(call.getOperands()),
                        ordinal++,
                        call.distinct,
                        call.ignoreNulls));
            }
            rewritten.add(new Window.Group(
                    group.keys,
                    group.isRows,
                    group.lowerBound.accept(shuttle),
                    group.upperBound.accept(shuttle),
                    group.exclude,
                    group.orderKeys,
                    calls));
        }
        return rewritten;
    }
}
