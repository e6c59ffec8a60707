package dev.tufa.rules.rewrite.local;

import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.spi.Cancellation;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCostImpl;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;

/** Runs the local rules with a {@link HepPlanner}, on just those parts of a plan where one of them applies. */
public final class LocalRules {
    private final List<LocalRule<?>> rules;
    private final Cancellation cancellation;

    public LocalRules(Context context) {
        cancellation = context.cancellation;
        rules = Stream.<LocalRule<?>>of(
                        new EliminateProjection(context),
                        new ConvertMinMaxToTopOne(context),
                        new MergeLimits(context),
                        new PushLimitThroughProject(context),
                        new PushLimitThroughOuterJoin(context),
                        new PushLimitThroughUnion(context))
                .filter(rule -> context.rules.allow(rule.name))
                .toList();
    }

    public RelNode apply(RelNode rel) {
        cancellation.check();
        if (rules.stream().anyMatch(rule -> rule.appliesTo(rel))) {
            return plan(rel);
        }
        List<RelNode> inputs = rel.getInputs().stream().map(this::apply).toList();
        return inputs.equals(rel.getInputs()) ? rel : rel.copy(rel.getTraitSet(), inputs);
    }

    private RelNode plan(RelNode rel) {
        HepProgram program = HepProgram.builder()
                .addRuleCollection(List.<RelOptRule>copyOf(rules))
                .build();
        // Equal subplans stay apart, as each is evaluated for itself.
        boolean keepTree = true;
        HepPlanner planner = new HepPlanner(program, null, keepTree, null, RelOptCostImpl.FACTORY);
        planner.setLargePlanMode(true);
        planner.setRoot(rel);
        return planner.findBestExp();
    }
}
