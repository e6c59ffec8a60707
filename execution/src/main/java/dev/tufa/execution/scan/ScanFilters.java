package dev.tufa.execution.scan;

import com.google.common.collect.ImmutableRangeSet;
import dev.tufa.execution.runtime.ConstantValues;
import dev.tufa.execution.scan.RunConstants.Late;
import dev.tufa.functions.SqlEvaluator;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.table.ColumnFilter;
import dev.tufa.spi.table.TableSnapshot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** A scan's conjuncts, split once for each plan into column filters for the table and a rest for generated code. */
public final class ScanFilters {
    private final List<Integer> tableColumns;
    private final List<Late<ColumnFilter>> pushed = new ArrayList<>();
    private final List<RexNode> residual = new ArrayList<>();

    private ScanFilters(List<Integer> tableColumns) {
        this.tableColumns = tableColumns;
    }

    /**
     * Splits the conjuncts. The result is right for any snapshot of the table, and chosen to suit this one.
     *
     * @param tableColumns the table's column for each input reference
     */
    public static ScanFilters split(List<RexNode> conjuncts, List<Integer> tableColumns, TableSnapshot table) {
        ScanFilters split = new ScanFilters(tableColumns);
        Map<Integer, List<LongRanges>> rangesByInput = new LinkedHashMap<>();
        for (RexNode conjunct : conjuncts) {
            if (conjunct != conjuncts.get(0) && hasFallibleBound(conjunct)) {
                split.residual.add(conjunct);
                continue;
            }
            LongRanges ranges = LongRanges.of(conjunct);
            Late<ColumnFilter> filter = ranges == null ? split.withKernel(conjunct) : null;
            if (ranges == null && filter == null) {
                filter = EntryTest.of(conjunct, tableColumns, table);
            }
            if (ranges != null) {
                rangesByInput
                        .computeIfAbsent(ranges.input(), input -> new ArrayList<>())
                        .add(ranges);
            } else if (filter != null) {
                split.pushed.add(filter);
            } else {
                split.residual.add(conjunct);
            }
        }
        for (List<LongRanges> terms : rangesByInput.values()) {
            split.pushed.add(split.inRanges(terms.size() == 1 ? terms.get(0) : LongRanges.intersection(terms)));
        }
        return split;
    }

    /**
     * Whether a call on a parameter or an outer column may fail. A filter's bounds are computed before any row is read,
     * and so before the conjunct that may guard them.
     */
    private static boolean hasFallibleBound(RexNode node) {
        if (!(node instanceof RexCall call)) {
            return false;
        } else if (!ConstantValues.isConstant(call)) {
            return call.getOperands().stream().anyMatch(ScanFilters::hasFallibleBound);
        }
        return readsVariable(call) && new SqlEvaluator().canFailAnywhere(call);
    }

    private static boolean readsVariable(RexNode constant) {
        return constant instanceof RexCall call
                ? call.getOperands().stream().anyMatch(ScanFilters::readsVariable)
                : !(constant instanceof RexLiteral);
    }

    /** The conjuncts that the caller must still apply, in their original order. */
    public List<RexNode> residual() {
        return List.copyOf(residual);
    }

    /**
     * The filters for one run, in a list that the caller may add to.
     *
     * @param constants gives the boxed value of a deterministic expression that reads no column
     */
    public List<ColumnFilter> bind(Function<RexNode, @Nullable Object> constants) {
        List<ColumnFilter> filters = new ArrayList<>();
        for (Late<ColumnFilter> filter : pushed) {
            filters.add(filter.apply(constants::apply));
        }
        return filters;
    }

    /** The filter that no row passes, as after a comparison with null. */
    static ColumnFilter nothing(int column) {
        return new ColumnFilter.InRanges(column, ImmutableRangeSet.of());
    }

    private @Nullable Late<ColumnFilter> withKernel(RexNode condition) {
        LongRanges ranges = LongRanges.of(condition);
        Comparison comparison = Comparison.of(condition);
        if (ranges != null) {
            return inRanges(ranges);
        } else if (comparison != null && comparison.column().layout() == Layout.DOUBLE) {
            return between(comparison);
        } else if (comparison == null && Comparison.isComparison(condition)) {
            return betweenColumns((RexCall) condition);
        }
        return switch (condition.getKind()) {
            case IS_NULL, IS_NOT_NULL -> nullTest((RexCall) condition);
            case OR -> orNull((RexCall) condition);
            default -> new TextPushdown(tableColumns).of(condition);
        };
    }

    private Late<ColumnFilter> inRanges(LongRanges ranges) {
        int column = tableColumns.get(ranges.input());
        return constants -> new ColumnFilter.InRanges(column, ranges.ranges().apply(constants));
    }

    private @Nullable Late<ColumnFilter> nullTest(RexCall test) {
        ColumnOperand operand = ColumnOperand.of(test.getOperands().get(0));
        if (operand == null) {
            return null;
        }
        int column = tableColumns.get(operand.input());
        return constants -> test.getKind() == SqlKind.IS_NULL
                ? new ColumnFilter.IsNull(column)
                : new ColumnFilter.IsNotNull(column);
    }

    /** {@code x IS NULL OR} a test of {@code x} alone. */
    private @Nullable Late<ColumnFilter> orNull(RexCall or) {
        int nullAt = or.getOperands().get(0).getKind() == SqlKind.IS_NULL ? 0 : 1;
        if (or.operandCount() != 2
                || !(or.getOperands().get(nullAt) instanceof RexCall isNull && isNull.getKind() == SqlKind.IS_NULL)
                || !(isNull.getOperands().get(0) instanceof RexInputRef)
                || RelOptUtil.InputFinder.bits(or).cardinality() != 1) {
            return null;
        }
        Late<ColumnFilter> other = withKernel(or.getOperands().get(1 - nullAt));
        return other == null ? null : constants -> new ColumnFilter.OrNull(other.apply(constants));
    }

    private @Nullable Late<ColumnFilter> betweenColumns(RexCall comparison) {
        ColumnOperand left = ColumnOperand.of(comparison.getOperands().get(0));
        ColumnOperand right = ColumnOperand.of(comparison.getOperands().get(1));
        if (left == null || right == null || !left.isPlainLong() || !right.isPlainLong()) {
            return null;
        }
        return constants -> new ColumnFilter.Compare(
                tableColumns.get(left.input()), comparison.getKind(), tableColumns.get(right.input()));
    }

    private @Nullable Late<ColumnFilter> between(Comparison comparison) {
        int column = tableColumns.get(comparison.column().input());
        if (comparison.kind() == SqlKind.NOT_EQUALS
                || Layout.of(comparison.constant().getType()) != Layout.DOUBLE) {
            return null;
        }
        return constants -> constants.valueOf(comparison.constant()) instanceof Double value
                ? between(column, comparison.kind(), value)
                : nothing(column);
    }

    /** In SQL's order NaN comes next after infinity, and last. */
    private static ColumnFilter between(int column, SqlKind comparison, double value) {
        double least = Double.NEGATIVE_INFINITY;
        double next = value == Double.POSITIVE_INFINITY ? Double.NaN : Math.nextUp(value);
        double previous = Double.isNaN(value) ? Double.POSITIVE_INFINITY : Math.nextDown(value);
        return switch (comparison) {
            case LESS_THAN -> value == least ? nothing(column) : new ColumnFilter.Between(column, least, previous);
            case LESS_THAN_OR_EQUAL -> new ColumnFilter.Between(column, least, value);
            case GREATER_THAN ->
                Double.isNaN(value) ? nothing(column) : new ColumnFilter.Between(column, next, Double.NaN);
            case GREATER_THAN_OR_EQUAL -> new ColumnFilter.Between(column, value, Double.NaN);
            default -> new ColumnFilter.Between(column, value, value);
        };
    }
}
