package dev.tufa.metadata;

import com.dynatrace.hash4j.hashing.Hashing;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntToLongFunction;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;

/** 64-bit names for subplans and their columns that depend on neither aliases, column positions nor join order. */
final class Fingerprints {
    private Fingerprints() {}

    static long of(long first, long second) {
        return Hashing.komihash5_0().hashLongLongToLong(first, second);
    }

    static long of(String text) {
        return Hashing.komihash5_0().hashCharsToLong(text);
    }

    /** A name that no other subplan has, for one whose rows may differ from run to run. */
    static long unique() {
        return ThreadLocalRandom.current().nextLong();
    }

    static long of(RexNode expression, IntToLongFunction columns) {
        if (expression instanceof RexInputRef ref) {
            return columns.applyAsLong(ref.getIndex());
        }
        if (expression instanceof RexLiteral) {
            return of(expression.toString());
        }
        if (!(expression instanceof RexCall call)
                || call instanceof RexSubQuery
                || call instanceof RexOver
                || !call.getOperator().isDeterministic()
                || call.getOperator().isDynamicFunction()) {
            return unique();
        }
        boolean unordered = call.isA(SqlKind.AND)
                || call.isA(SqlKind.OR)
                || call.isA(SqlKind.SYMMETRICAL)
                || call.isA(SqlKind.SYMMETRICAL_SAME_ARG_TYPE);
        long operands = 0;
        for (RexNode operand : call.getOperands()) {
            operands = unordered ? operands + of(operand, columns) : of(operands, of(operand, columns));
        }
        String name = call.isA(SqlKind.CAST)
                ? call.getType().toString()
                : call.getOperator().getName();
        return of(of(name), operands);
    }
}
