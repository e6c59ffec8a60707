package dev.tufa.rules.join;

import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Builds and takes apart conditions, without Calcite's simplification. */
final class Expressions {
    private Expressions() {}

    static RexNode substitute(RexNode expression, IntFunction<RexNode> column) {
        if (expression instanceof RexInputRef ref) {
            return column.apply(ref.getIndex());
        }
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef ref) {
                return column.apply(ref.getIndex());
            }
        });
    }

    static ImmutableBitSet columns(RexNode expression) {
        return expression instanceof RexInputRef ref
                ? ImmutableBitSet.of(ref.getIndex())
                : RelOptUtil.InputFinder.bits(expression);
    }

    static RexNode and(RexBuilder builder, List<RexNode> conjuncts) {
        return switch (conjuncts.size()) {
            case 0 -> builder.makeLiteral(true);
            case 1 -> conjuncts.get(0);
            default -> predicate(builder, SqlStdOperatorTable.AND, conjuncts);
        };
    }

    static RexNode equal(RexBuilder builder, RexNode left, RexNode right) {
        return predicate(builder, SqlStdOperatorTable.EQUALS, List.of(left, right));
    }

    private static RexNode predicate(RexBuilder builder, SqlOperator operator, List<RexNode> operands) {
        boolean nullable =
                operands.stream().anyMatch(operand -> operand.getType().isNullable());
        RelDataType type = builder.getTypeFactory()
                .createTypeWithNullability(builder.getTypeFactory().createSqlType(SqlTypeName.BOOLEAN), nullable);
        return builder.makeCall(type, operator, operands);
    }

    /** The comparison that a join could hash on, if the conjunct is one. */
    static @Nullable RexCall asEquality(RexNode conjunct) {
        if (conjunct.isA(SqlKind.IS_TRUE)) {
            return asEquality(((RexCall) conjunct).getOperands().get(0));
        }
        return conjunct.isA(SqlKind.EQUALS) || conjunct.isA(SqlKind.IS_NOT_DISTINCT_FROM) ? (RexCall) conjunct : null;
    }

    static RexNode cast(RexBuilder builder, RexNode value, RelDataType type) {
        return value.getType().equals(type) ? value : builder.makeAbstractCast(type, value, false);
    }

    /** A call whose type is inferred from its arguments, named for EXPLAIN. */
    static AggregateCall aggregateCall(
            SqlAggFunction function,
            boolean distinct,
            List<Integer> arguments,
            int filter,
            boolean mayBeEmpty,
            RelNode input) {
        String name = function.getKind() == SqlKind.SUM0
                ? "count"
                : function.getName().toLowerCase(Locale.ROOT);
        return AggregateCall.create(
                function,
                distinct,
                false,
                false,
                List.of(),
                arguments,
                filter,
                null,
                RelCollations.EMPTY,
                mayBeEmpty,
                input,
                null,
                name);
    }
}
