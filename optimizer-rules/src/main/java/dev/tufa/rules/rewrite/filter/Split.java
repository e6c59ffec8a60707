package dev.tufa.rules.rewrite.filter;

import dev.tufa.rules.rewrite.scalar.Hazards;
import dev.tufa.rules.rewrite.scalar.Rule;
import dev.tufa.rules.rewrite.scalar.Rules;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexNode;

/** Conjuncts divided into those that move down and those that stay. */
record Split(List<RexNode> moving, List<RexNode> staying) {
    /** For an operator that keeps every row that the conjuncts read: one that can fail moves if its guards do. */
    static Split inOrder(List<RexNode> conjuncts, Predicate<RexNode> fits, Hazards hazards) {
        List<RexNode> moving = new ArrayList<>();
        List<RexNode> staying = new ArrayList<>();
        for (RexNode conjunct : conjuncts) {
            boolean moves = fits.test(conjunct)
                    && !Hazards.isVolatile(conjunct)
                    && (staying.isEmpty() || !hazards.canFail(conjunct));
            (moves ? moving : staying).add(conjunct);
        }
        return new Split(moving, staying);
    }

    /** For an operator that drops rows, and so guards whatever can fail above it. */
    static Split safely(List<RexNode> conjuncts, Predicate<RexNode> fits, Hazards hazards) {
        return inOrder(conjuncts, conjunct -> fits.test(conjunct) && !hazards.canFail(conjunct), hazards);
    }

    /** This split if nothing moves or the rule may fire, and otherwise one in which everything stays. */
    Split by(Rule rule, Rules rules, List<RexNode> all) {
        return moving.isEmpty() || rules.fire(rule) ? this : new Split(List.of(), all);
    }
}
