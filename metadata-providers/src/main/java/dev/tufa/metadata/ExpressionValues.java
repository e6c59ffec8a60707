package dev.tufa.metadata;

import dev.tufa.metadata.gather.Keys;
import dev.tufa.metadata.gather.SampledGroups;
import dev.tufa.spi.Evaluator;
import dev.tufa.spi.rex.BoxedValues;
import dev.tufa.spi.statistics.RowSample;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Estimates the values of an expression from those of the columns that it reads. */
final class ExpressionValues {
    private static final double UNKNOWN_VALUES = 1000;
    private static final int TRIED_ROWS = 256;

    private ExpressionValues() {}

    static ColumnEstimate of(RexNode expression, Columns input, Evaluator evaluator) {
        ColumnEstimate most = bound(expression, input);
        return copied(expression) == null && expression instanceof RexCall call && most.distinct() > 2
                ? ColumnEstimate.of(
                        Math.min(most.distinct(), sampled(call, input, evaluator)), most.nullShare(), most.source())
                : most;
    }

    /** As if every combination of the operands' values gave another result. */
    private static ColumnEstimate bound(RexNode expression, Columns input) {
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
            boolean test = call.isA(SqlKind.CASE) && RexUtil.isCasePredicate(call, i);
            if (!test && !RexLiteral.isNullLiteral(operands.get(i))) {
                ColumnEstimate operand = bound(operands.get(i), input);
                values =
                        choice ? values + operand.distinct() : Math.min(Estimate.MAX_ROWS, values * operand.distinct());
                nullShare = Math.max(nullShare, choice ? 0 : operand.nullShare());
                source = source.weakest(operand.source());
            }
        }
        return ColumnEstimate.of(values, nullShare, source);
    }

    /** The values of a function of one column, such as the year of a date, by trying it on some of the column's. */
    private static double sampled(RexCall call, Columns input, Evaluator evaluator) {
        ImmutableBitSet read = RelOptUtil.InputFinder.bits(call);
        Origin origin = read.cardinality() == 1 ? input.origin(read.nth(0)) : null;
        Evaluator.RowFunction function = origin == null ? null : evaluator.compile(call);
        RowSample sample =
                origin == null || function == null ? null : origin.table().sample(ImmutableBitSet.of(origin.column()));
        if (origin == null || function == null || sample == null) {
            return Estimate.MAX_ROWS;
        }
        SampleFilter allowed = new SampleFilter(origin.table(), evaluator);
        allowed.add(new Condition.In(read.nth(0), input.column(read.nth(0)).allowed()), input);
        int[] rows = allowed.passing(sample, 0, Math.min(sample.size(), TRIED_ROWS));
        long[] keys = new long[rows.length];
        @Nullable Object[] values = new Object[read.length()];
        for (int i = 0; i < rows.length; i++) {
            values[values.length - 1] = sample.column(origin.column()).get(rows[i]);
            Object result = allowed.tryOn(function, values);
            keys[i] = result == null ? 0 : Keys.of(result);
        }
        return rows.length == 0 || allowed.gaveUp()
                ? Estimate.MAX_ROWS
                : SampledGroups.of(keys, keys.length, origin.table().rows());
    }

    /** The column whose boxed values an expression yields unchanged. */
    static @Nullable RexInputRef copied(RexNode expression) {
        RexInputRef column = ConditionReader.column(expression);
        if (column == null || column == expression) {
            return column;
        }
        return BoxedValues.sameUnits(column.getType(), expression.getType()) ? column : null;
    }
}
