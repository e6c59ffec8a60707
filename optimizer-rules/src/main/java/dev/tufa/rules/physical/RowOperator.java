package dev.tufa.rules.physical;

import dev.tufa.cost.Cost;
import dev.tufa.enforcers.Group;
import dev.tufa.enforcers.Input;
import dev.tufa.enforcers.PhysicalRel;
import dev.tufa.traits.Distribution;
import dev.tufa.traits.Traits;
import java.util.List;
import java.util.function.Function;

/**
 * An operator that works on one input row at a time, so that rows stay in their partition: it delivers its input's
 * distribution, and passes a required one down, on the columns that it copies.
 *
 * @param sources the input column that each output column copies, or -1
 */
record RowOperator(int[] sources, boolean keepsOrder, Cost cost, Function<PhysicalRel.Header, PhysicalRel> node) {
    Group seed(Group group, Input input) {
        int[] targets = input.equalColumns().targets(sources);
        for (Input.Offer offer : input.offers()) {
            Traits kept = keepsOrder ? offer.traits() : offer.traits().unordered();
            group.add(node.apply(group.header(kept.map(column -> targets[column]), cost, List.of(offer.subset()))));
        }
        group.onRequirement(required -> {
            Distribution below = required.is(Distribution.Kind.GROUPED)
                    ? copiedPart(required).map(column -> sources[column])
                    : required.map(column -> sources[column]);
            if (below.keys().isEmpty()) {
                return null;
            }
            return node.apply(group.header(Traits.of(required), cost, List.of(input.require(Traits.of(below)))));
        });
        return group;
    }

    /** Rows grouped on some of the required columns are grouped on all of them. */
    private Distribution copiedPart(Distribution grouped) {
        return Distribution.grouped(
                grouped.keys().stream().filter(column -> sources[column] >= 0).toList());
    }
}
