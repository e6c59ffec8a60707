package dev.tufa.execution.scan;

import static java.util.Objects.requireNonNull;

import dev.tufa.execution.scan.RunConstants.Late;
import dev.tufa.functions.Constants;
import dev.tufa.functions.SqlEvaluator;
import dev.tufa.spi.Evaluator;
import dev.tufa.spi.Evaluator.RowFunction;
import dev.tufa.spi.table.ColumnFilter;
import dev.tufa.spi.table.TableSnapshot;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Pushes any condition on one column of few values, for the scan to interpret once for each value. The condition must
 * be unable to fail, as it also sees values whose rows other conditions remove.
 */
final class EntryTest {
    private static final Evaluator EVALUATOR = new SqlEvaluator();
    private static final Long TRUE = 1L;

    private EntryTest() {}

    static @Nullable Late<ColumnFilter> of(RexNode condition, List<Integer> tableColumns, TableSnapshot table) {
        ImmutableBitSet inputs = RelOptUtil.InputFinder.bits(condition);
        if (inputs.cardinality() != 1) {
            return null;
        }
        int column = tableColumns.get(inputs.nth(0));
        if (!table.hasFewValues(column)
                || EVALUATOR.canFailAnywhere(condition)
                || compile(condition, parameter -> null) == null) {
            return null;
        }
        return constants -> {
            RowFunction function = requireNonNull(compile(condition, constants));
            ColumnFilter filter = new ColumnFilter.Matches(column, value -> holds(function, value));
            return holds(function, null) ? new ColumnFilter.OrNull(filter) : filter;
        };
    }

    private static boolean holds(RowFunction function, @Nullable Object value) {
        return TRUE.equals(function.apply(new Object[] {value}));
    }

    /** The condition over a row of one column, with its parameters filled in. */
    private static @Nullable RowFunction compile(RexNode condition, RunConstants constants) {
        return EVALUATOR.compile(condition.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
                return new RexInputRef(0, column.getType());
            }

            @Override
            public RexNode visitDynamicParam(RexDynamicParam parameter) {
                return Constants.of(constants.valueOf(parameter), parameter.getType());
            }
        }));
    }
}
