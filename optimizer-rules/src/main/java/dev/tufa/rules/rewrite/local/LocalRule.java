package dev.tufa.rules.rewrite.local;

import dev.tufa.rules.rewrite.scalar.Rule;
import dev.tufa.rules.rewrite.scalar.Rules;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** A rule that looks at one of Calcite's nodes and those just below it. */
abstract class LocalRule<R extends RelNode> extends RelOptRule {
    final Rule name;
    private final Class<R> top;
    private final Rules rules;

    @SuppressWarnings("deprecation") // The other way to declare an operand needs a generated configuration class.
    LocalRule(Rule name, Class<R> top, Rules rules) {
        super(operand(top, any()), name.label());
        this.name = name;
        this.top = top;
        this.rules = rules;
    }

    /** An equivalent of the node, or null if the rule does not apply. Its inputs may be the planner's wrappers. */
    abstract @Nullable RelNode rewrite(R rel);

    final boolean appliesTo(RelNode rel) {
        return top.isInstance(rel) && rewrite(top.cast(rel)) != null;
    }

    @Override
    public final void onMatch(RelOptRuleCall call) {
        RelNode rewritten = rewrite(call.rel(0));
        if (rewritten != null && rules.fire(name)) {
            call.transformTo(rewritten);
        }
    }

    static RelNode inputOf(RelNode rel) {
        return rel.getInput(0).stripped();
    }
}
