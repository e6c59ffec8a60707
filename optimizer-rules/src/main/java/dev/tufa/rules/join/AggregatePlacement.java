package dev.tufa.rules.join;

import dev.tufa.metadata.Estimator;
import dev.tufa.rules.join.search.HashCosts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Chooses by cost the steps of a join order after which to aggregate. Each step keeps the choices beneath it that no
 * other beats on both cost and rows, so an aggregate that pays only several joins later is still found.
 */
final class AggregatePlacement {
    private static final int MAX_CHOICES = 6;

    /** Estimates of groups are rough, so a plan with more aggregates must look clearly cheaper. */
    private static final double REQUIRED_SAVING = 0.85;

    /** Fewer may be no more than an error in the count of a unique column's values, magnified by the joins above. */
    private static final double MIN_ROWS_PER_GROUP = 1.5;

    /**
     * One way to compute a step.
     *
     * @param inputs the choices for a join's two sides
     * @param keys what the step's rows are grouped by, or null if they are not
     */
    record Choice(Step step, List<Choice> inputs, @Nullable ImmutableBitSet keys, double rows, double cost) {
        boolean aggregates() {
            return keys != null || inputs.stream().anyMatch(Choice::aggregates);
        }

        private double shrinkage() {
            return rows / Math.max(1, step.tree().rows());
        }
    }

    /** The choice with no aggregates, which is the yardstick, and those worth keeping. */
    private record Choices(Choice plain, List<Choice> kept) {}

    private final Region region;
    private final Grouping grouping;
    private final Estimator estimator;

    AggregatePlacement(Region region, Grouping grouping, Estimator estimator) {
        this.region = region;
        this.grouping = grouping;
        this.estimator = estimator;
    }

    Choice choose(Step root) {
        Choices choices = joined(root);
        ImmutableBitSet keys = grouping.keyColumns();
        double groups = groups(keys);
        Choice best = choices.plain;
        double bestCost = REQUIRED_SAVING * aggregated(best, keys, groups).cost;
        for (Choice choice : choices.kept) {
            double cost = aggregated(choice, keys, groups).cost;
            if (cost < bestCost) {
                best = choice;
                bestCost = cost;
            }
        }
        return best;
    }

    private Choices joined(Step step) {
        if (!(step instanceof Step.Join join)) {
            Choice read = new Choice(step, List.of(), null, step.tree().rows(), 0);
            return new Choices(read, List.of(read));
        }
        Choices left = maybeAggregated(join.left());
        Choices right = join.showsRight() ? maybeAggregated(join.right()) : joined(join.right());
        ImmutableBitSet equated = equatedColumns(join);
        List<Choice> choices = new ArrayList<>();
        for (Choice leftChoice : left.kept) {
            for (Choice rightChoice : right.kept) {
                choices.add(join(join, equated, leftChoice, rightChoice));
            }
        }
        return new Choices(join(join, equated, left.plain, right.plain), undominated(choices));
    }

    private Choices maybeAggregated(Step step) {
        Choices choices = joined(step);
        ImmutableBitSet keys = grouping.keysAt(step, region);
        if (!keys.allMatch(column -> equalMeansIdentical(region.typeOf(column)))) {
            return choices;
        }
        double groups = groups(keys);
        List<Choice> all = new ArrayList<>(choices.kept);
        choices.kept.stream()
                .filter(choice -> choice.rows >= MIN_ROWS_PER_GROUP * groups)
                .forEach(choice -> all.add(aggregated(choice, keys, groups)));
        return new Choices(choices.plain, undominated(all));
    }

    /** Grouping would merge 0 with -0, 1.0 with 1.00 and a day with 24 hours, which expressions above tell apart. */
    private static boolean equalMeansIdentical(RelDataType type) {
        return switch (type.getSqlTypeName()) {
            case DECIMAL -> type.getScale() >= 0;
            case ARRAY -> false;
            default -> !SqlTypeUtil.isApproximateNumeric(type) && !SqlTypeUtil.isInterval(type);
        };
    }

    private Choice join(Step.Join join, ImmutableBitSet equated, Choice left, Choice right) {
        double rows = join.tree().rows() * left.shrinkage() * right.shrinkage();
        // Skew makes a join larger than its sides' sizes suggest, but not once a side has one row for each key.
        if (right.keys != null && equated.contains(right.keys)) {
            rows = Math.min(rows, left.rows);
        }
        if (join.type() == JoinRelType.LEFT) {
            rows = Math.max(rows, left.rows);
        } else if (left.keys != null && equated.contains(left.keys) && join.type() == JoinRelType.INNER) {
            rows = Math.min(rows, right.rows);
        }
        double cost = HashCosts.cheaperJoin(join.type(), join.tree().keyed(), left.rows, right.rows, rows);
        return new Choice(join, List.of(left, right), null, rows, left.cost + right.cost + cost);
    }

    private static ImmutableBitSet equatedColumns(Step.Join join) {
        return RelOptUtil.InputFinder.bits(
                RelOptUtil.conjunctions(join.condition()).stream()
                        .filter(conjunct -> Expressions.asEquality(conjunct) != null)
                        .toList(),
                null);
    }

    private Choice aggregated(Choice choice, ImmutableBitSet keys, double groups) {
        double rows = Math.min(choice.rows, groups);
        double cost = HashCosts.aggregate(choice.rows, rows, keys.cardinality());
        return new Choice(choice.step, choice.inputs, keys, rows, choice.cost + cost);
    }

    /** At most how many combinations of values these columns have. */
    private double groups(ImmutableBitSet columns) {
        double groups = 1;
        for (int index : region.inputsOf(columns)) {
            Region.Input input = region.inputs().get(index);
            ImmutableBitSet own = region.columnsOf(ImmutableBitSet.of(index), columns);
            groups *= input.type() == JoinRelType.LEFT_MARK
                    ? 3
                    : Math.max(1, estimator.distinct(input.node(), own.shift(-input.firstColumn())));
        }
        return groups;
    }

    /** The cheapest choices, and always the one with the fewest rows. */
    private static List<Choice> undominated(List<Choice> choices) {
        choices.sort(Comparator.comparingDouble(Choice::cost));
        List<Choice> kept = new ArrayList<>();
        for (Choice choice : choices) {
            if (kept.isEmpty() || choice.rows < kept.get(kept.size() - 1).rows) {
                if (kept.size() == MAX_CHOICES) {
                    kept.remove(MAX_CHOICES - 1);
                }
                kept.add(choice);
            }
        }
        return kept;
    }
}
