package dev.tufa.metadata;

import dev.tufa.spi.Evaluator;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Estimates the values of an expression from those of the columns that it reads. */
final class ExpressionValues {
    private ExpressionValues() {}

    static ColumnEstimate of(RexNode expression, Columns input, Evaluator evaluator) {
        RexInputRef copied = copied(expression);
        if (copied != null) {
            return input.column(copied.getIndex());
        }
        if (!(expression instanceof RexCall call)) {
            return ColumnEstimate.of(1, RexLiteral.isNullLiteral(expression) ? 1 : 0, Source.EXACT);
        }
        if (call instanceof RexOver
                || call instanceof RexSubQuery
                || !call.getOperator().isDeterministic()) {
            return ColumnEstimate.of(UNKNOWN_VALUES, 0, Source.GUESS);
        }
        if (call.getType().getSqlTypeName() == SqlTypeName.BOOLEAN) {
            return ColumnEstimate.of(2, 0, Source.GUESS);
        }
        boolean choice = call.isA(SqlKind.CASE) || call.isA(SqlKind.COALESCE);
        double values = choice ? 0 : 1;
        double nullShare = 0;
        Source source = Source.DISTINCT_COUNTS;
        List<RexNode> operands = call.getOperands();
        for (int i = 0; i < operands.size(); i++) {
            if (!RexUtil.isCasePredicate(call, i)) {
                ColumnEstimate operand = of(operands.get(i), input, evaluator);
                values =
                        choice ? values + operand.distinct() : Math.min(Estimate.MAX_ROWS, values * operand.distinct());
                nullShare = Math.max(nullShare, choice ? 0 : operand.nullShare());
                source = source.weakest(operand.source());
            }
        }
        return ColumnEstimate.of(values, nullShare, source);
    }

    private static final double UNKNOWN_VALUES = 1000;

    /** The column whose boxed values an expression yields unchanged. */
    static @Nullable RexInputRef copied(RexNode expression) {
        RexInputRef column = ConditionReader.column(expression);
        if (column == null || column == expression) {
            return column;
        }
        RelDataType from = column.getType();
        RelDataType to = expression.getType();
        boolean same = (SqlTypeUtil.isIntType(from) && SqlTypeUtil.isIntType(to))
                || SqlTypeUtil.isCharacter(to)
                || (from.getSqlTypeName() == to.getSqlTypeName() && from.getScale() == to.getScale());
        return same ? column : null;
    }
}
