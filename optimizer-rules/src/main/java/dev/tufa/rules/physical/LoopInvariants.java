package dev.tufa.rules.physical;

import dev.tufa.rules.physical.PhysicalJoin.Side;
import dev.tufa.spi.rel.WorkTableScan;
import java.util.IdentityHashMap;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.jspecify.annotations.Nullable;

/** Finds the parts of a recursion step, or of a subquery run for each row, that yield the same rows every time. */
final class LoopInvariants {
    private final IdentityHashMap<RelNode, Boolean> varying = new IdentityHashMap<>();

    /** The input of a join that stays the same while the other changes, if there is one. */
    @Nullable
    Side steadySide(Join join) {
        boolean leftVaries = varies(join.getLeft());
        if (leftVaries == varies(join.getRight())) {
            return null;
        }
        return leftVaries ? Side.RIGHT : Side.LEFT;
    }

    private boolean varies(RelNode node) {
        Boolean varies = varying.get(node);
        if (varies == null) {
            RelOptUtil.VariableUsedVisitor used = new RelOptUtil.VariableUsedVisitor(null);
            node.accept(used);
            varies = node instanceof WorkTableScan
                    || !used.variables.isEmpty()
                    || node.getInputs().stream().anyMatch(this::varies);
            varying.put(node, varies);
        }
        return varies;
    }
}
