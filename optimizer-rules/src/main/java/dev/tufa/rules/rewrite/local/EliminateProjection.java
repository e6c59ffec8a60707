package dev.tufa.rules.rewrite.local;

import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.scalar.Rule;
import java.util.BitSet;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.jspecify.annotations.Nullable;

/**
 * Merges a projection into the one above it. Each computed field must be read at most once, so nothing is evaluated
 * more often. It ends because it leaves one projection fewer.
 */
final class EliminateProjection extends LocalRule<Project> {
    EliminateProjection(Context context) {
        super(Rule.ELIMINATE_PROJECTION, Project.class, context.rules);
    }

    @Override
    @Nullable
    RelNode rewrite(Project top) {
        if (!(inputOf(top) instanceof Project bottom)) {
            return null;
        }
        Inliner inliner = new Inliner(bottom.getProjects());
        List<RexNode> merged = inliner.visitList(top.getProjects());
        return inliner.repeats ? null : top.copy(top.getTraitSet(), bottom.getInput(), merged, top.getRowType());
    }

    private static final class Inliner extends RexShuttle {
        private final List<RexNode> fields;
        private final BitSet read = new BitSet();
        boolean repeats;

        Inliner(List<RexNode> fields) {
            this.fields = fields;
        }

        @Override
        public RexNode visitInputRef(RexInputRef reference) {
            RexNode field = fields.get(reference.getIndex());
            repeats |= field instanceof RexCall && read.get(reference.getIndex());
            read.set(reference.getIndex());
            return field;
        }
    }
}
