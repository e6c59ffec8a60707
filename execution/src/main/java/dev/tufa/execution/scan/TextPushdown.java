package dev.tufa.execution.scan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import dev.tufa.execution.runtime.ConstantValues;
import dev.tufa.execution.scan.RunConstants.Late;
import dev.tufa.spi.rex.Literals;
import dev.tufa.spi.table.ColumnFilter;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUnknownAs;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.Sarg;
import org.jspecify.annotations.Nullable;

/** Recognises the tests on text that have kernels: equality, IN lists and LIKE, and their negations. */
final class TextPushdown {
    private final List<Integer> tableColumns;

    TextPushdown(List<Integer> tableColumns) {
        this.tableColumns = tableColumns;
    }

    @Nullable
    Late<ColumnFilter> of(RexNode condition) {
        boolean negated = condition.getKind() == SqlKind.NOT;
        if (!((negated ? ((RexCall) condition).getOperands().get(0) : condition) instanceof RexCall call)) {
            return null;
        }
        Comparison comparison = Comparison.of(call);
        if (comparison != null) {
            return equality(comparison, negated);
        }
        ColumnOperand column =
                call.operandCount() == 2 ? ColumnOperand.of(call.getOperands().get(0)) : null;
        if (column == null || !column.isText()) {
            return null;
        }
        RexNode argument = call.getOperands().get(1);
        if (call.getKind() == SqlKind.SEARCH) {
            return search(tableColumns.get(column.input()), (RexLiteral) argument, negated);
        }
        boolean like = call.getKind() == SqlKind.LIKE && column.seen().getSqlTypeName() == SqlTypeName.VARCHAR;
        return like && ConstantValues.isConstant(argument)
                ? like(tableColumns.get(column.input()), argument, negated)
                : null;
    }

    private @Nullable Late<ColumnFilter> equality(Comparison comparison, boolean negated) {
        boolean unequal = comparison.kind() == SqlKind.NOT_EQUALS;
        if (!comparison.column().isText() || !(unequal || comparison.kind() == SqlKind.EQUALS)) {
            return null;
        }
        int column = tableColumns.get(comparison.column().input());
        return constants -> constants.valueOf(comparison.constant()) instanceof String text
                ? new ColumnFilter.InTexts(column, Set.of(text), unequal != negated)
                : ScanFilters.nothing(column);
    }

    private static @Nullable Late<ColumnFilter> search(int column, RexLiteral literal, boolean negated) {
        Sarg<?> sarg = requireNonNull(literal.getValueAs(Sarg.class));
        boolean listed = sarg.isPoints();
        if (sarg.nullAs != RexUnknownAs.UNKNOWN || !(listed || sarg.isComplementedPoints())) {
            return null;
        }
        RangeSet<?> points = listed ? sarg.rangeSet : sarg.rangeSet.complement();
        Set<String> texts = new HashSet<>();
        for (Range<?> point : points.asRanges()) {
            texts.add((String) Literals.unwrap(point.lowerEndpoint(), literal.getType()));
        }
        ColumnFilter filter = new ColumnFilter.InTexts(column, texts, listed == negated);
        return constants -> filter;
    }

    private static Late<ColumnFilter> like(int column, RexNode pattern, boolean negated) {
        return constants -> constants.valueOf(pattern) instanceof String text
                ? new ColumnFilter.Like(column, text, negated)
                : ScanFilters.nothing(column);
    }
}
