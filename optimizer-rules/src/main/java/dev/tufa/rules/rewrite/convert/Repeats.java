package dev.tufa.rules.rewrite.convert;

import dev.tufa.spi.rel.CommonTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;

/** Finds the common tables and the aggregations that a statement uses more than once. */
final class Repeats {
    private final Map<Object, Integer> uses = new HashMap<>();

    Repeats(List<RelNode> roots) {
        roots.forEach(this::visit);
    }

    boolean isRepeated(CommonTable.Definition definition) {
        return uses.getOrDefault(definition.id(), 0) > 1;
    }

    boolean isRepeated(Aggregate aggregate) {
        return uses.getOrDefault(aggregate.getRelDigest(), 0) > 1;
    }

    private void visit(RelNode rel) {
        if (rel instanceof CommonTable table) {
            if (isFirstUse(table.definition().id())) {
                visit(table.definition().body());
            }
            return;
        }
        if (rel instanceof Aggregate) {
            isFirstUse(rel.getRelDigest());
        } else if (rel instanceof Project project) {
            project.getProjects().forEach(this::visit);
        } else if (rel instanceof Filter filter) {
            visit(filter.getCondition());
        } else if (rel instanceof Join join) {
            visit(join.getCondition());
        }
        rel.getInputs().forEach(this::visit);
    }

    private void visit(RexNode expression) {
        if (expression instanceof RexSubQuery subquery) {
            visit(subquery.rel);
        }
        if (expression instanceof RexCall call) {
            call.operands.forEach(this::visit);
        }
    }

    private boolean isFirstUse(Object key) {
        return uses.merge(key, 1, Integer::sum) == 1;
    }
}
