package dev.tufa.rules.rewrite.scalar;

import dev.tufa.spi.Evaluator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * Simplifies expressions in one bottom-up pass. It keeps each expression's type and the order of its terms, and it
 * leaves a constant that fails unfolded, as a CASE may guard it.
 */
public final class Simplifier {
    private final Evaluator evaluator;
    private final Expressions rex;
    private final Rules rules;
    private final Comparisons comparisons;
    private final Connectives connectives;

    public Simplifier(Evaluator evaluator, Expressions rex, Hazards hazards, Rules rules) {
        this.evaluator = evaluator;
        this.rex = rex;
        this.rules = rules;
        this.comparisons = new Comparisons(evaluator, rex, rules);
        this.connectives = new Connectives(evaluator, rex, hazards, rules);
    }

    public RexNode value(RexNode expression, Predicate<Column> notNull) {
        return simplify(expression, false, notNull);
    }

    /** Simplifies conjuncts of which only truth matters. If they are never all true, the result is FALSE alone. */
    public List<RexNode> conjuncts(List<RexNode> conjuncts, Predicate<Column> notNull) {
        RexNode condition = simplify(rex.and(conjuncts), true, notNull);
        return Expressions.isNeverTrue(condition) ? List.of(rex.never) : Expressions.conjuncts(condition);
    }

    private RexNode simplify(RexNode expression, boolean nullIsFalse, Predicate<Column> notNull) {
        if (!(expression instanceof RexCall call)) {
            return expression;
        }
        SqlKind kind = call.getKind();
        if (kind == SqlKind.AND || kind == SqlKind.OR) {
            List<RexNode> terms = new ArrayList<>();
            for (RexNode term : Expressions.terms(kind, call)) {
                terms.addAll(Expressions.terms(kind, simplify(term, nullIsFalse, notNull)));
            }
            return connectives.connect(kind, terms, nullIsFalse);
        }
        if (kind == SqlKind.CASE) {
            return choice(call, nullIsFalse, notNull);
        }
        call = Expressions.mapOperands(call, operand -> simplify(operand, kind == SqlKind.IS_TRUE, notNull));
        RexNode folded = fold(call);
        if (folded != null) {
            return folded;
        }
        if (Expressions.isComparison(call)) {
            return comparisons.normalize(call, nullIsFalse);
        }
        RexNode simpler = switch (kind) {
            case NOT -> negation(call.operands.get(0));
            case COALESCE -> coalesce(call, notNull);
            case CAST -> rex.sameType(call.getType(), call.operands.get(0).getType()) ? call.operands.get(0) : null;
            case IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE -> truthTest(call, nullIsFalse, notNull);
            case IS_NULL, IS_NOT_NULL, IS_DISTINCT_FROM, IS_NOT_DISTINCT_FROM -> nullTest(call, nullIsFalse, notNull);
            default -> null;
        };
        return simpler == null ? call : simplify(simpler, nullIsFalse, notNull);
    }

    private @Nullable RexNode fold(RexCall call) {
        if (!rules.allow(Rule.FOLD_CONSTANTS)) {
            return null;
        }
        RexNode folded = null;
        if (call.operands.stream().anyMatch(Expressions::isNull) && evaluator.isStrict(call)) {
            folded = rex.nullOf(call.getType());
        } else if (Columns.noneIn(call)) {
            folded = evaluator.fold(call);
        }
        return folded != null && rules.fire(Rule.FOLD_CONSTANTS) ? folded : null;
    }

    /** What NOT of an expression is without that NOT, if there is such a form. */
    private @Nullable RexNode negation(RexNode operand) {
        if (!(operand instanceof RexCall call) || !rules.allow(Rule.SIMPLIFY_LOGIC)) {
            return null;
        }
        RexNode negated = switch (call.getKind()) {
            case NOT -> call.operands.get(0);
            case AND -> rex.or(call.operands.stream().map(rex::not).toList());
            case OR -> rex.and(call.operands.stream().map(rex::not).toList());
            case SEARCH -> InLists.negate(call, rex);
            default -> {
                SqlOperator opposite = Comparisons.opposite(call.getKind());
                yield opposite == null ? null : rex.call(call.getType(), opposite, call.operands);
            }
        };
        return negated != null && rules.fire(Rule.SIMPLIFY_LOGIC) ? negated : null;
    }

    private RexNode choice(RexCall call, boolean nullIsFalse, Predicate<Column> notNull) {
        List<RexNode> kept = new ArrayList<>();
        int last = call.operands.size() - 1;
        RexNode otherwise = call.operands.get(last);
        for (int i = 0; i < last; i += 2) {
            RexNode condition = simplify(call.operands.get(i), true, notNull);
            if (!(condition instanceof RexLiteral) || !rules.fire(Rule.SIMPLIFY_LOGIC)) {
                kept.add(condition);
                kept.add(simplify(call.operands.get(i + 1), nullIsFalse, notNull));
            } else if (condition.isAlwaysTrue()) {
                otherwise = call.operands.get(i + 1);
                break;
            }
        }
        otherwise = simplify(otherwise, nullIsFalse, notNull);
        if (kept.isEmpty()) {
            return rex.as(call.getType(), otherwise);
        }
        kept.add(otherwise);
        return kept.equals(call.operands) ? call : call.clone(call.getType(), kept);
    }

    private @Nullable RexNode coalesce(RexCall call, Predicate<Column> notNull) {
        List<RexNode> kept = new ArrayList<>();
        for (RexNode operand : call.operands) {
            if (!Expressions.isNull(operand)) {
                kept.add(operand);
            }
            if (Nulls.never(operand, notNull)) {
                break;
            }
        }
        if (kept.isEmpty()
                || (kept.size() > 1 && kept.size() == call.operands.size())
                || !rules.fire(Rule.ELIMINATE_COALESCE)) {
            return null;
        }
        return kept.size() == 1 ? rex.as(call.getType(), kept.get(0)) : call.clone(call.getType(), kept);
    }

    private @Nullable RexNode truthTest(RexCall call, boolean nullIsFalse, Predicate<Column> notNull) {
        RexNode operand = call.operands.get(0);
        SqlKind kind = call.getKind();
        boolean falseOfNull = kind == SqlKind.IS_TRUE || kind == SqlKind.IS_FALSE;
        if (((nullIsFalse && falseOfNull) || Nulls.never(operand, notNull)) && rules.fire(Rule.ELIMINATE_NULL_TESTS)) {
            return kind == SqlKind.IS_TRUE || kind == SqlKind.IS_NOT_FALSE ? operand : rex.not(operand);
        }
        return null;
    }

    private @Nullable RexNode nullTest(RexCall call, boolean nullIsFalse, Predicate<Column> notNull) {
        RexNode first = call.operands.get(0);
        boolean firstHasValue = Nulls.never(first, notNull);
        if (call.operands.size() == 1) {
            return firstHasValue && first instanceof Column && rules.fire(Rule.ELIMINATE_NULL_TESTS)
                    ? rex.bool(call.getKind() == SqlKind.IS_NOT_NULL)
                    : null;
        }
        RexNode second = call.operands.get(1);
        boolean same = call.getKind() == SqlKind.IS_NOT_DISTINCT_FROM;
        boolean plain = (same && nullIsFalse)
                ? firstHasValue || Nulls.never(second, notNull)
                : firstHasValue && Nulls.never(second, notNull);
        return plain && rules.fire(Rule.ELIMINATE_NULL_TESTS)
                ? rex.test(same ? SqlStdOperatorTable.EQUALS : SqlStdOperatorTable.NOT_EQUALS, first, second)
                : null;
    }
}
