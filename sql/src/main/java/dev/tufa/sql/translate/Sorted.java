package dev.tufa.sql.translate;

import dev.tufa.spi.rel.CommonTable;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexInputRef;

/**
 * The rows of a subquery with its ORDER BY made explicit. In PostgreSQL {@code array_agg} and {@code string_agg} meet
 * such rows in order; a parallel plan does so only if the aggregate itself sorts.
 *
 * @param plan the same columns, then any others that the keys need
 * @param keys empty if the rows have no order
 */
record Sorted(RelNode plan, List<SortKey> keys) {
    static Sorted of(RelNode plan) {
        Sorted unsorted = new Sorted(plan, List.of());
        if (plan instanceof Sort sort) {
            List<SortKey> keys = sort.getCollation().getFieldCollations().stream()
                    .map(key -> new SortKey(
                            RexInputRef.of(key.getFieldIndex(), sort.getRowType()),
                            key.direction.isDescending(),
                            key.nullDirection == RelFieldCollation.NullDirection.FIRST))
                    .toList();
            return new Sorted(sort.offset == null && sort.fetch == null ? sort.getInput() : sort, keys);
        }
        if (plan instanceof CommonTable use) {
            List<SortKey> keys = of(use.definition().body()).keys;
            boolean visible = keys.stream().allMatch(key -> ((RexInputRef) key.value()).getIndex() < Nodes.width(use));
            return visible ? new Sorted(use, keys) : unsorted;
        }
        if (plan instanceof Filter filter) {
            Sorted input = of(filter.getInput());
            return input.keys.isEmpty()
                    ? unsorted
                    : new Sorted(filter.copy(filter.getTraitSet(), List.of(input.plan)), input.keys);
        }
        if (plan instanceof Project project && keepsFirstColumns(project)) {
            Sorted input = of(project.getInput());
            return input.keys.isEmpty() ? unsorted : input;
        }
        return unsorted;
    }

    private static boolean keepsFirstColumns(Project project) {
        int count = project.getProjects().size();
        return count <= Nodes.width(project.getInput())
                && project.getProjects().equals(Nodes.columns(project.getInput(), 0, count));
    }
}
