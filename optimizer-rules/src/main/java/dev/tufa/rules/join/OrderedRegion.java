package dev.tufa.rules.join;

import dev.tufa.metadata.Estimator;
import dev.tufa.rules.join.AggregatePlacement.Choice;
import dev.tufa.rules.join.search.JoinCost;
import dev.tufa.rules.join.search.JoinSearch;
import dev.tufa.rules.join.search.JoinTree;
import dev.tufa.rules.join.search.SearchOptions;
import dev.tufa.spi.Cancellation;
import dev.tufa.spi.Evaluator;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.jspecify.annotations.Nullable;

/** A region whose join orders have been searched. It builds nodes only for the orders that are asked for. */
final class OrderedRegion {
    /** Below this cost a further order takes longer to plan than it could save. */
    private static final double MIN_COST_FOR_ALTERNATIVES = 5e6;

    private static final int MAX_ALTERNATIVES = 2;

    private final Region region;
    private final Estimator estimator;
    private final Evaluator evaluator;
    private final JoinSearch.Result found;
    private final Placement placement;
    private final JoinBuilder builder;

    OrderedRegion(
            Region region, Estimator estimator, Evaluator evaluator, JoinSettings settings, Cancellation cancellation) {
        this.region = region;
        this.estimator = estimator;
        this.evaluator = evaluator;
        Predicates predicates = new Predicates(region, evaluator);
        RegionModel model = new RegionModel(region, predicates, estimator);
        found = JoinSearch.search(
                model.graph(),
                new SearchOptions(JoinCost.HASH_JOINS, settings.budget(), settings.costNoiseSeed()),
                cancellation);
        placement = new Placement(region, predicates, model);
        builder = new JoinBuilder(region, model.sizes());
    }

    boolean exact() {
        return found.exact();
    }

    RelNode best() {
        return build(found.best());
    }

    List<RelNode> runnersUp() {
        return found.trees().stream()
                .skip(1)
                .limit(found.best().cost() < MIN_COST_FOR_ALTERNATIVES ? 0 : MAX_ALTERNATIVES)
                .map(this::build)
                .toList();
    }

    /** Replaces the aggregate above the region, and the region; null if no aggregate below a join would pay. */
    @Nullable
    RelNode aggregateEarly(Aggregate aggregate) {
        Grouping grouping = Grouping.of(aggregate, region, evaluator);
        Step root = placement.place(found.best(), grouping.keyColumns());
        Choice choice = new AggregatePlacement(region, grouping, estimator).choose(root);
        return choice.aggregates() ? new AggregateBelowJoins(region, grouping, builder, estimator).build(choice) : null;
    }

    private RelNode build(JoinTree tree) {
        return builder.buildRegion(placement.place(tree, region.outputColumns()));
    }
}
