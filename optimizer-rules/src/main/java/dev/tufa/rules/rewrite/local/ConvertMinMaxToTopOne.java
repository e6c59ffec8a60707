package dev.tufa.rules.rewrite.local;

import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.rules.rewrite.scalar.Rule;
import dev.tufa.spi.rel.ColumnScan;
import dev.tufa.spi.table.TableSnapshot;
import java.util.List;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a lone MIN or MAX only the first row in its order, nulls last, where the table is stored by that column. The
 * aggregation stays, to give NULL for no rows. It ends because the input is then no longer a scan.
 */
final class ConvertMinMaxToTopOne extends LocalRule<Aggregate> {
    private final Expressions rex;

    ConvertMinMaxToTopOne(Context context) {
        super(Rule.CONVERT_MIN_MAX_TO_TOP_ONE, Aggregate.class, context.rules);
        rex = context.rex;
    }

    @Override
    @Nullable
    RelNode rewrite(Aggregate aggregate) {
        if (aggregate.getGroupCount() > 0 || aggregate.getAggCallList().size() != 1) {
            return null;
        }
        AggregateCall call = aggregate.getAggCallList().get(0);
        SqlKind kind = call.getAggregation().getKind();
        if ((kind != SqlKind.MIN && kind != SqlKind.MAX) || call.hasFilter()) {
            return null;
        }
        RelFieldCollation order = new RelFieldCollation(
                call.getArgList().get(0),
                kind == SqlKind.MIN ? RelFieldCollation.Direction.ASCENDING : RelFieldCollation.Direction.DESCENDING,
                RelFieldCollation.NullDirection.LAST);
        if (!isStoredInOrder(inputOf(aggregate), order.getFieldIndex())) {
            return null;
        }
        RelNode first = LogicalSort.create(aggregate.getInput(), RelCollations.of(order), null, rex.integer(1));
        return aggregate.copy(aggregate.getTraitSet(), List.of(first));
    }

    private static boolean isStoredInOrder(RelNode rel, int field) {
        if (rel instanceof Project project) {
            return project.getProjects().get(field) instanceof RexInputRef reference
                    && isStoredInOrder(inputOf(rel), reference.getIndex());
        }
        if (!(rel instanceof ColumnScan scan)) {
            return rel instanceof Filter && isStoredInOrder(inputOf(rel), field);
        }
        int column = scan.columns().getInt(field);
        TableSnapshot snapshot = scan.getTable().unwrap(TableSnapshot.class);
        if (snapshot != null) {
            return snapshot.facts(column).ascending();
        }
        List<RelCollation> orders = scan.getTable().getCollationList();
        return orders != null
                && orders.stream().anyMatch(order -> order.getKeys().indexOf(column) == 0);
    }
}
