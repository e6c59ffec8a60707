package dev.tufa.sql.translate;

import dev.tufa.functions.SqlEvaluator;
import dev.tufa.spi.Evaluator;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;

/** Evaluates expressions in the places where Calcite's nodes want literals: VALUES, LIMIT and window frames. */
final class ConstantValues {
    private static final Evaluator EVALUATOR = new SqlEvaluator();

    private ConstantValues() {}

    /** The literal that an expression equals, or else the expression. */
    static RexNode folded(RexNode value) {
        RexLiteral literal = value instanceof RexCall ? EVALUATOR.fold(value) : null;
        return literal != null ? literal : value;
    }
}
