package dev.tufa.sql.translate;

import dev.tufa.functions.Calls.Aggregation;
import dev.tufa.functions.Coercions;
import dev.tufa.functions.Constants;
import dev.tufa.functions.Types;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Builds the calls that are part of SQL's structure rather than functions. */
final class Logic {
    private Logic() {}

    static RexNode and(List<RexNode> operands) {
        return connective(SqlStdOperatorTable.AND, operands);
    }

    static RexNode and(RexNode left, RexNode right) {
        return and(List.of(left, right));
    }

    static RexNode or(List<RexNode> operands) {
        return connective(SqlStdOperatorTable.OR, operands);
    }

    static RexNode or(RexNode left, RexNode right) {
        return or(List.of(left, right));
    }

    static RexNode connective(SqlOperator operator, List<RexNode> operands) {
        List<RexNode> flat = new ArrayList<>();
        for (RexNode operand : operands) {
            flat.addAll(operand.isA(operator.kind) ? ((RexCall) operand).operands : List.of(operand));
        }
        if (flat.isEmpty()) {
            return Types.REX.makeLiteral(operator == SqlStdOperatorTable.AND);
        }
        return flat.size() == 1 ? flat.get(0) : Types.REX.makeCall(nullableIfAny(Types.BOOLEAN, flat), operator, flat);
    }

    static RexNode not(RexNode operand) {
        return Types.REX.makeCall(operand.getType(), SqlStdOperatorTable.NOT, List.of(operand));
    }

    /** IS NULL, IS TRUE and their like. */
    static RexNode test(SqlOperator test, RexNode operand) {
        return Types.REX.makeCall(Types.BOOLEAN, test, List.of(Coercions.resolved(operand)));
    }

    /** A CASE. There is one more result than there are conditions: the ELSE. */
    static RexNode choice(List<RexNode> conditions, List<RexNode> results) {
        List<RexNode> converted = Coercions.unify("CASE", results);
        List<RexNode> operands = new ArrayList<>();
        for (int i = 0; i < conditions.size(); i++) {
            operands.add(conditions.get(i));
            operands.add(converted.get(i));
        }
        operands.add(converted.get(conditions.size()));
        return Types.REX.makeCall(
                nullableIfAny(converted.get(0).getType(), converted), SqlStdOperatorTable.CASE, operands);
    }

    /** Arguments are computed for every row, but one that FILTER rejects must raise no error. */
    static RexNode guarded(RexNode argument, @Nullable RexNode filter) {
        return filter == null || !Evaluation.canFail(argument)
                ? argument
                : choice(List.of(filter), List.of(argument, Constants.of(null, Types.nullable(argument.getType()))));
    }

    static Aggregation guarded(Aggregation call, @Nullable RexNode filter) {
        List<RexNode> arguments = call.arguments().stream()
                .map(argument -> guarded(argument, filter))
                .toList();
        return new Aggregation(call.function(), arguments, call.type());
    }

    static RelDataType nullableIfAny(RelDataType type, List<? extends RexNode> values) {
        for (RexNode value : values) {
            if (value.getType().isNullable()) {
                return Types.nullable(type);
            }
        }
        return Types.withNullability(type, false);
    }
}
