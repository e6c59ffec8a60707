package dev.tufa.sql.translate;

import dev.tufa.functions.SqlEvaluator;
import dev.tufa.spi.Evaluator;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/** What can be known of an expression before it runs. */
final class Evaluation {
    private static final Evaluator EVALUATOR = new SqlEvaluator();

    private Evaluation() {}

    /** The literal that an expression equals, or else the expression. VALUES, LIMIT and frames want literals. */
    static RexNode folded(RexNode value) {
        RexLiteral literal = value instanceof RexCall ? EVALUATOR.fold(value) : null;
        return literal != null ? literal : value;
    }

    static boolean canFail(RexNode value) {
        return RexUtil.SubQueryFinder.find(value) != null || EVALUATOR.canFailAnywhere(value);
    }
}
