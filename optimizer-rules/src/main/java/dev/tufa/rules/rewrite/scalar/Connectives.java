package dev.tufa.rules.rewrite.scalar;

import dev.tufa.spi.Evaluator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** Simplifies an AND or an OR whose terms are already simple. */
final class Connectives {
    private final Evaluator evaluator;
    private final Expressions rex;
    private final Hazards hazards;
    private final Rules rules;

    Connectives(Evaluator evaluator, Expressions rex, Hazards hazards, Rules rules) {
        this.evaluator = evaluator;
        this.rex = rex;
        this.hazards = hazards;
        this.rules = rules;
    }

    RexNode connect(SqlKind kind, List<RexNode> terms, boolean nullIsFalse) {
        boolean and = kind == SqlKind.AND;
        List<RexNode> kept = terms;
        if (rules.allow(Rule.SIMPLIFY_LOGIC)) {
            kept = withoutIdleTerms(terms, and, nullIsFalse);
            if (and && nullIsFalse) {
                kept = withFixedColumns(kept);
            }
            if (kept.size() < terms.size()) {
                rules.fire(Rule.SIMPLIFY_LOGIC);
            }
        }
        if (rules.allow(Rule.COLLECT_IN_LISTS)) {
            List<RexNode> collected = InLists.collect(kept, and, rex);
            kept = collected.size() < kept.size() && rules.fire(Rule.COLLECT_IN_LISTS) ? collected : kept;
        }
        return and ? rex.and(kept) : factor(kept, nullIsFalse);
    }

    private List<RexNode> withoutIdleTerms(List<RexNode> terms, boolean and, boolean nullIsFalse) {
        List<RexNode> kept = new ArrayList<>();
        Set<RexNode> seen = new HashSet<>();
        for (RexNode term : terms) {
            if (term instanceof RexLiteral literal && (nullIsFalse || !literal.isNull())) {
                if (literal.isAlwaysTrue() != and) {
                    return List.of(rex.bool(!and));
                }
            } else if (seen.add(term) || Hazards.isVolatile(term)) {
                kept.add(term);
            }
        }
        return kept;
    }

    /** Given {@code x = 1}, other tests of {@code x} against constants are decided. */
    private List<RexNode> withFixedColumns(List<RexNode> conjuncts) {
        Map<RexNode, RexCall> fixed = new HashMap<>();
        for (RexNode conjunct : conjuncts) {
            if (conjunct.getKind() == SqlKind.EQUALS && testsColumn(conjunct)) {
                fixed.putIfAbsent(Expressions.operand(conjunct, 0), (RexCall) conjunct);
            }
        }
        if (fixed.isEmpty()) {
            return conjuncts;
        }
        List<RexNode> kept = new ArrayList<>();
        for (RexNode conjunct : conjuncts) {
            RexCall fixing = testsColumn(conjunct) ? fixed.get(Expressions.operand(conjunct, 0)) : null;
            RexLiteral decided = fixing == null || fixing == conjunct
                    ? null
                    : evaluator.fold(rex.test(
                            ((RexCall) conjunct).getOperator(),
                            fixing.operands.get(1),
                            Expressions.operand(conjunct, 1)));
            if (decided != null && !decided.isAlwaysTrue()) {
                return List.of(rex.never);
            }
            if (decided == null) {
                kept.add(conjunct);
            }
        }
        return kept;
    }

    private static boolean testsColumn(RexNode conjunct) {
        return (Expressions.isComparison(conjunct) || conjunct.getKind() == SqlKind.SEARCH)
                && Expressions.operand(conjunct, 0) instanceof Column
                && Expressions.operand(conjunct, 1) instanceof RexLiteral;
    }

    /** {@code (a AND b) OR (a AND c)} is {@code a AND (b OR c)}, in three-valued logic too. */
    private RexNode factor(List<RexNode> branches, boolean nullIsFalse) {
        if (branches.size() < 2) {
            return rex.or(branches);
        }
        Set<RexNode> common = new LinkedHashSet<>(Expressions.conjuncts(branches.get(0)));
        for (int i = 1; i < branches.size() && !common.isEmpty(); i++) {
            common.retainAll(new HashSet<>(Expressions.conjuncts(branches.get(i))));
        }
        common.removeIf(term -> !hazards.isSafe(term));
        if (common.isEmpty() || !rules.fire(Rule.FACTOR_OR)) {
            return rex.or(branches);
        }
        List<RexNode> rests = new ArrayList<>();
        for (RexNode branch : branches) {
            RexNode rest = rex.and(Expressions.conjuncts(branch).stream()
                    .filter(term -> !common.contains(term))
                    .toList());
            rests.addAll(Expressions.terms(SqlKind.OR, rest));
        }
        return rex.and(Expressions.concat(common, Expressions.conjuncts(connect(SqlKind.OR, rests, nullIsFalse))));
    }
}
