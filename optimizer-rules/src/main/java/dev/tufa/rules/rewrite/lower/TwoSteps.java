package dev.tufa.rules.rewrite.lower;

import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Measure;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Expressions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Optionality;

/** Aggregate calls split into a first step over fine groups, and a second that merges those into coarser ones. */
final class TwoSteps {
    final List<Measure> first = new ArrayList<>();
    final List<Measure> second = new ArrayList<>();

    /** The calls' columns that are computed from the second step's. */
    final Map<Column, RexNode> results = new LinkedHashMap<>();

    private final Context context;

    TwoSteps(List<Measure> measures, Context context) {
        this.context = context;
        measures.forEach(this::split);
    }

    static boolean canSplit(Measure measure) {
        if (measure.distinct() || !measure.order().isEmpty()) {
            return false;
        }
        return switch (measure.kind()) {
            case COUNT, SUM, SUM0, MIN, MAX, ANY_VALUE -> true;
            case AVG ->
                isFixedPoint(measure.column())
                        && isFixedPoint(measure.arguments().get(0));
            default -> false;
        };
    }

    private static boolean isFixedPoint(RexNode value) {
        return SqlTypeUtil.isExactNumeric(value.getType()) && value.getType().getScale() >= 0;
    }

    private void split(Measure measure) {
        if (measure.kind() != SqlKind.AVG) {
            Column partial = context.columns.copy(measure.column());
            first.add(measure.into(partial));
            SqlAggFunction merge = measure.picksValue()
                    ? measure.function()
                    : new Sum(measure.startsAtZero() ? SqlKind.SUM0 : SqlKind.SUM, partial.getType(), context.rex);
            second.add(Measure.picking(measure.column(), merge, partial, context.rex.always));
            return;
        }
        RelDataTypeFactory types = context.cluster.getTypeFactory();
        RelDataType sumType = types.getTypeSystem()
                .deriveSumType(types, measure.arguments().get(0).getType());
        Column sum = context.columns.create("$sum", sumType);
        Column count = context.columns.create("$count", context.rex.bigint);
        RexNode argument = measure.arguments().get(0);
        split(Measure.picking(sum, new Sum(SqlKind.SUM, sumType, context.rex), argument, measure.filter()));
        split(Measure.picking(count, SqlStdOperatorTable.COUNT, argument, measure.filter()));
        // The sum is null when the count is zero, so this never divides by zero.
        RelDataType type = measure.column().getType();
        RexNode dividend = SqlTypeUtil.isDecimal(sumType) || !SqlTypeUtil.isDecimal(type) ? sum : asDecimal(sum);
        RexNode divisor = SqlTypeUtil.isDecimal(type) ? asDecimal(count) : count;
        results.put(measure.column(), context.rex.call(type, SqlStdOperatorTable.DIVIDE, List.of(dividend, divisor)));
    }

    private RexNode asDecimal(Column integer) {
        RelDataType type = integer.getType();
        return context.rex.as(
                context.cluster.getTypeFactory().createSqlType(SqlTypeName.DECIMAL, type.getPrecision(), 0), integer);
    }

    /** A sum with a given type, as a sum of sums must not widen again. */
    private static final class Sum extends SqlAggFunction {
        Sum(SqlKind kind, RelDataType type, Expressions rex) {
            super(
                    kind == SqlKind.SUM ? "SUM" : "$SUM0",
                    null,
                    kind,
                    ReturnTypes.explicit(rex.withNullability(type, kind == SqlKind.SUM)),
                    null,
                    OperandTypes.ANY,
                    SqlFunctionCategory.NUMERIC,
                    false,
                    false,
                    Optionality.FORBIDDEN);
        }
    }
}
