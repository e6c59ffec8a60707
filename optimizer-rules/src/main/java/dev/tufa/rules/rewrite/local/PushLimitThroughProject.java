package dev.tufa.rules.rewrite.local;

import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.scalar.Hazards;
import dev.tufa.rules.rewrite.scalar.Rule;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.jspecify.annotations.Nullable;

/**
 * Moves a limit or top-N below a projection that passes its keys through, since a projection keeps rows and their order.
 * That must spare computing fields, or bring it to a node that another rule takes it through. It ends because the limit
 * only moves down.
 */
final class PushLimitThroughProject extends LocalRule<Sort> {
    PushLimitThroughProject(Context context) {
        super(Rule.PUSH_LIMIT_THROUGH_PROJECT, Sort.class, context.rules);
    }

    @Override
    @Nullable
    RelNode rewrite(Sort sort) {
        if (sort.fetch == null
                || !(inputOf(sort) instanceof Project project)
                || project.getProjects().stream().anyMatch(Hazards::isVolatile)
                || !isWorthPassing(project)) {
            return null;
        }
        Map<Integer, RelFieldCollation> keys = new LinkedHashMap<>();
        for (RelFieldCollation key : sort.getCollation().getFieldCollations()) {
            if (!(project.getProjects().get(key.getFieldIndex()) instanceof RexInputRef source)) {
                return null;
            }
            keys.putIfAbsent(source.getIndex(), key.withFieldIndex(source.getIndex()));
        }
        RelCollation order = RelCollations.of(List.copyOf(keys.values()));
        return project.copy(
                project.getTraitSet(), List.of(LogicalSort.create(project.getInput(), order, sort.offset, sort.fetch)));
    }

    private static boolean isWorthPassing(Project project) {
        RelNode below = inputOf(project);
        return below instanceof Union
                || below instanceof Sort
                || PushLimitThroughOuterJoin.keepsLeftRows(below)
                || project.getProjects().stream().anyMatch(RexCall.class::isInstance);
    }
}
