package dev.tufa.rules.join;

import dev.tufa.metadata.Estimator;
import dev.tufa.rules.join.EqualityClasses.Term;
import dev.tufa.rules.join.Predicates.Conjunct;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.util.ImmutableBitSet;

/** Bounds the rows that an aggregate below joins would return. */
final class GroupCounts {
    /** True, false and null. */
    private static final double MARK_VALUES = 3;

    private final Region region;
    private final Predicates predicates;
    private final Grouping grouping;
    private final Estimator estimator;
    private final Map<ImmutableBitSet, Double> ofOneInput = new HashMap<>();

    GroupCounts(Region region, Predicates predicates, Grouping grouping, Estimator estimator) {
        this.region = region;
        this.predicates = predicates;
        this.grouping = grouping;
        this.estimator = estimator;
    }

    /** At most how many combinations of values these columns have. */
    double of(ImmutableBitSet columns) {
        double groups = 1;
        for (int input : region.inputsOf(columns)) {
            groups *= ofOneInput.computeIfAbsent(
                    region.columnsOf(ImmutableBitSet.of(input), columns), own -> distinct(input, own));
        }
        return groups;
    }

    private double distinct(int index, ImmutableBitSet columns) {
        Region.Input input = region.inputs().get(index);
        return input.type() == JoinRelType.LEFT_MARK
                ? MARK_VALUES
                : Math.max(1, estimator.distinct(input.node(), columns.shift(-input.firstColumn())));
    }

    /** The groups of the join of these inputs by all that is read above it, whatever the order of the joins. */
    double above(BitSet inputs) {
        ImmutableBitSet joined = ImmutableBitSet.fromBitSet(inputs);
        ImmutableBitSet.Builder read = grouping.keyColumns().rebuild();
        for (Conjunct conjunct : predicates.conjuncts()) {
            if (!joined.contains(conjunct.needs())) {
                read.addAll(Expressions.columns(conjunct.expression()));
            }
        }
        predicates.dependencies().forEach((input, join) -> {
            if (!joined.get(input) || !joined.contains(join.required())) {
                read.addAll(Expressions.columns(join.condition()));
            }
        });
        for (List<Term> terms : predicates.classes()) {
            if (terms.stream().anyMatch(term -> !inputs.get(term.input()))) {
                terms.stream()
                        .filter(term -> inputs.get(term.input()))
                        .findFirst()
                        .ifPresent(term -> read.addAll(Expressions.columns(term.expression())));
            }
        }
        return of(grouping.keysAt(joined, region.columnsOf(joined, read.build()), region));
    }
}
