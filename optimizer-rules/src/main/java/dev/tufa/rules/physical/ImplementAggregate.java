package dev.tufa.rules.physical;

import dev.tufa.cost.Cost;
import dev.tufa.enforcers.Estimate;
import dev.tufa.enforcers.Group;
import dev.tufa.enforcers.Input;
import dev.tufa.enforcers.Memo;
import dev.tufa.enforcers.PhysicalRel;
import dev.tufa.metadata.Estimator;
import dev.tufa.traits.Distribution;
import dev.tufa.traits.Traits;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Implements an Aggregate: in one phase, wherever the input is grouped on some of the keys, or in two, so that only
 * each partition's groups cross the Exchange.
 */
final class ImplementAggregate {
    private final Memo memo;
    private final Aggregate aggregate;
    private final Input input;
    private final List<Integer> keys;
    private final int[] targets;
    private final Group group;
    private @Nullable Group partial;

    private ImplementAggregate(Memo memo, Estimate estimate, Aggregate aggregate, Input input) {
        this.memo = memo;
        this.aggregate = aggregate;
        this.input = input;
        this.keys = aggregate.getGroupSet().asList();
        int[] sources = Expressions.leading(keys, estimate.rowType().getFieldCount());
        this.targets = input.equalColumns().targets(sources);
        this.group = memo.newGroup(estimate, input.equalColumns().select(sources));
    }

    static Group of(Memo memo, Estimator estimator, Estimate estimate, Aggregate aggregate, Input input) {
        return new ImplementAggregate(memo, estimate, aggregate, input).seed(estimator);
    }

    private Group seed(Estimator estimator) {
        if (input.single()) {
            return group.add(onePhase(Distribution.SINGLE));
        }
        if (keys.isEmpty()) {
            return group.add(twoPhases(Distribution.SINGLE));
        }
        Distribution grouped = Distribution.grouped(keys).map(input.equalColumns()::first);
        for (Input.Offer offer : input.offers()) {
            if (offer.distribution().satisfies(grouped)) {
                group.add(onePhase(offer.distribution(), offer.subset()));
            }
        }
        Distribution hashed = Distribution.hash(grouped.keys());
        group.add(twoPhases(output(hashed)));
        if (memo.target().pooled()) {
            return group;
        }
        group.add(onePhase(hashed));
        if (grouped.keys().size() > 1) {
            group.add(onePhase(grouped));
        }
        if (!memo.target().pinned()) {
            group.add(twoPhases(Distribution.SINGLE));
        }
        group.onRequirement(required -> passDown(required, estimator));
        return group;
    }

    /** Hashing on any of the keys, in any order, serves the aggregate as well as its parent. */
    private @Nullable PhysicalRel passDown(Distribution required, Estimator estimator) {
        List<Integer> wanted =
                required.keys().stream().filter(column -> column < keys.size()).toList();
        boolean exact = required.is(Distribution.Kind.HASH);
        if (wanted.isEmpty() || (exact && wanted.size() < required.keys().size())) {
            return null;
        }
        Distribution below = Distribution.hash(wanted).map(keys::get);
        if (wanted.size() < keys.size() && !Spread.even(memo, estimator, aggregate.getInput(), below.keys())) {
            return null;
        }
        group.add(twoPhases(Distribution.hash(wanted)));
        return onePhase(below);
    }

    private Distribution output(Distribution ofInput) {
        return ofInput.is(Distribution.Kind.GROUPED) ? Distribution.ANY : ofInput.map(column -> targets[column]);
    }

    private PhysicalRel onePhase(Distribution ofInput) {
        return onePhase(ofInput, input.require(Traits.of(ofInput)));
    }

    private PhysicalRel onePhase(Distribution ofInput, RelNode subset) {
        return phase(HashAggregate.Phase.SINGLE, group, output(ofInput), keys, input.rows(), subset);
    }

    private PhysicalRel twoPhases(Distribution delivered) {
        if (partial == null) {
            double rows = memo.costs().partialGroups(input.rows(), group.rows());
            partial = memo.newGroup(group.estimate().withRows(rows), group.equalColumns());
            // It claims no distribution, so that there is always an Exchange between the phases.
            RelNode subset = input.require(Traits.ANY);
            partial.add(phase(HashAggregate.Phase.PARTIAL, partial, Distribution.ANY, keys, input.rows(), subset));
        }
        RelNode exchanged = partial.require(Traits.of(delivered));
        return phase(HashAggregate.Phase.FINAL, group, delivered, Util.range(keys.size()), partial.rows(), exchanged);
    }

    private PhysicalRel phase(
            HashAggregate.Phase phase,
            Group into,
            Distribution delivered,
            List<Integer> phaseKeys,
            double inputRows,
            RelNode subset) {
        List<AggregateCall> calls = aggregate.getAggCallList();
        Cost cost = memo.costs().aggregate(inputRows, keys.size(), calls.size(), into.size());
        return new HashAggregate(into.header(Traits.of(delivered), cost, List.of(subset)), phase, phaseKeys, calls);
    }
}
