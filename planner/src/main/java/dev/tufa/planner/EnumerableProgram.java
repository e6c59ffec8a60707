package dev.tufa.planner;

import dev.tufa.metadata.History;
import dev.tufa.metadata.StatisticsStore;
import dev.tufa.spi.Cancellation;
import dev.tufa.spi.Evaluator;
import dev.tufa.spi.rex.CalciteEvaluator;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptLattice;
import org.apache.calcite.plan.RelOptMaterialization;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.tools.Program;
import org.apache.calcite.tools.Programs;

/**
 * Lets stock Calcite plan with the {@link Optimizer} and run the result with its own Enumerable operators. Install it
 * with {@code Hook.PROGRAM}, or pass it to {@code Frameworks}. A statement with a node that the optimizer does not know,
 * such as an INSERT, is left to Calcite's standard program.
 */
public final class EnumerableProgram implements Program {
    private static final List<Class<? extends RelNode>> KNOWN_NODES = List.of(
            TableScan.class,
            Values.class,
            Filter.class,
            Project.class,
            LogicalJoin.class,
            Correlate.class,
            Aggregate.class,
            Sort.class,
            SetOp.class);

    /** Stock operators run on one thread. */
    private static final OptimizerSettings SETTINGS =
            OptimizerSettings.builder().threads(1).build();

    private final Optimizer optimizer = new Optimizer(new StatisticsStore(), new History());

    @Override
    public RelNode run(
            RelOptPlanner planner,
            RelNode logical,
            RelTraitSet required,
            List<RelOptMaterialization> materializations,
            List<RelOptLattice> lattices) {
        if (!known(logical)) {
            return Programs.standard().run(planner, logical, required, materializations, lattices);
        }
        RelOptCluster cluster = logical.getCluster();
        Evaluator evaluator = new CalciteEvaluator(cluster.getRexBuilder());
        Plan plan = optimizer.optimize(List.of(logical), evaluator, SETTINGS, new Cancellation());
        RelNode chosen = new StockNodes(cluster).of(plan.root());

        // With no rule that reorders or replaces a join, Calcite can only implement the plan as it stands.
        List<RelOptRule> rules = new ArrayList<>(EnumerableRules.ENUMERABLE_RULES);
        rules.remove(EnumerableRules.ENUMERABLE_MERGE_JOIN_RULE);
        rules.add(CoreRules.AGGREGATE_REDUCE_FUNCTIONS);
        rules.add(CoreRules.AGGREGATE_EXPAND_DISTINCT_AGGREGATES);
        return Programs.sequence(Programs.ofRules(rules), Programs.calc(DefaultRelMetadataProvider.INSTANCE))
                .run(planner, chosen, required, List.of(), List.of());
    }

    private static boolean known(RelNode root) {
        List<RelNode> unknown = new ArrayList<>();
        root.accept(new RelHomogeneousShuttle() {
            @Override
            public RelNode visit(RelNode node) {
                if (KNOWN_NODES.stream().noneMatch(type -> type.isInstance(node))) {
                    unknown.add(node);
                }
                node.accept(new RexShuttle() {
                    @Override
                    public RexNode visitSubQuery(RexSubQuery subquery) {
                        if (!known(subquery.rel)) {
                            unknown.add(subquery.rel);
                        }
                        return super.visitSubQuery(subquery);
                    }
                });
                return super.visit(node);
            }
        });
        return unknown.isEmpty();
    }
}
