package dev.tufa.execution.join;

import dev.tufa.spi.data.Layout;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Up to two inequalities of a join with no equality, each between a LONG column of either side. They narrow the build
 * rows that a probe visits; the join's condition still decides.
 *
 * @param sorted the one whose build column orders the rows
 * @param stop one in the other direction, which ends the walk
 */
record Bounds(Bound sorted, @Nullable Bound stop) {
    /** Says that the build column is at most the probe column or, if {@code above}, at least. */
    record Bound(int build, int probe, boolean above) {}

    static @Nullable Bounds of(JoinSpec spec) {
        // A mark has to see the rows for which the condition is unknown.
        if (!spec.keys().isEmpty() || spec.markType().isNullable()) {
            return null;
        }
        List<Bound> bounds = new ArrayList<>();
        for (RexNode conjunct : RelOptUtil.conjunctions(spec.residual())) {
            Bound bound = bound(conjunct, spec);
            if (bound != null) {
                bounds.add(bound);
            }
        }
        if (bounds.isEmpty()) {
            return null;
        }
        Bound sorted = bounds.get(0);
        return new Bounds(
                sorted,
                bounds.stream()
                        .filter(bound -> bound.above != sorted.above)
                        .findFirst()
                        .orElse(null));
    }

    private static @Nullable Bound bound(RexNode conjunct, JoinSpec spec) {
        boolean greater = conjunct.isA(SqlKind.GREATER_THAN) || conjunct.isA(SqlKind.GREATER_THAN_OR_EQUAL);
        if (!(greater || conjunct.isA(SqlKind.LESS_THAN) || conjunct.isA(SqlKind.LESS_THAN_OR_EQUAL))
                || !(((RexCall) conjunct).getOperands().get(0) instanceof RexInputRef a)
                || !(((RexCall) conjunct).getOperands().get(1) instanceof RexInputRef b)
                || Layout.of(a.getType()) != Layout.LONG
                || Layout.of(b.getType()) != Layout.LONG) {
            return null;
        }
        int leftWidth = (spec.buildIsLeft() ? spec.buildTypes() : spec.probeTypes()).size();
        boolean aIsLeft = a.getIndex() < leftWidth;
        if (aIsLeft == (b.getIndex() < leftWidth)) {
            return null;
        }
        int left = Math.min(a.getIndex(), b.getIndex());
        int right = Math.max(a.getIndex(), b.getIndex()) - leftWidth;
        boolean above = greater == (aIsLeft == spec.buildIsLeft());
        return spec.buildIsLeft() ? new Bound(left, right, above) : new Bound(right, left, above);
    }
}
