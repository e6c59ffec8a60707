package dev.tufa.rules.physical;

import dev.tufa.cost.Cost;
import dev.tufa.enforcers.Estimate;
import dev.tufa.enforcers.Group;
import dev.tufa.enforcers.Input;
import dev.tufa.enforcers.Memo;
import dev.tufa.enforcers.PhysicalRel;
import dev.tufa.traits.Distribution;
import dev.tufa.traits.Traits;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.calcite.rel.type.RelDataType;

/** Implements UNION ALL. Partition by partition, a union of inputs that are hashed alike is hashed that way too. */
final class ImplementUnion {
    private ImplementUnion() {}

    static Group of(Memo memo, Estimate estimate, List<Input> branches) {
        List<Input> inputs = List.copyOf(branches);
        Group group = memo.newGroup(estimate);
        Cost cost = memo.costs().evaluate(0, 0, estimate.rows());
        Function<Traits, PhysicalRel> union = traits -> new UnionAll(group.header(
                traits,
                cost,
                inputs.stream().map(input -> input.require(traits)).toList()));
        if (inputs.stream().allMatch(Input::single)) {
            return group.add(union.apply(Traits.SINGLE));
        }
        Predicate<Distribution> hashesAlike = hash -> hash.is(Distribution.Kind.HASH)
                && hash.keys().stream()
                        .allMatch(key -> inputs.stream()
                                .allMatch(input ->
                                        Expressions.hashAlike(type(input.estimate(), key), type(estimate, key))));
        if (!memo.target().pooled()) {
            Input largest = Collections.max(inputs, Comparator.comparingDouble(Input::rows));
            for (Input.Offer offer : largest.offers()) {
                if (hashesAlike.test(offer.distribution())) {
                    group.add(union.apply(offer.traits().unordered()));
                }
            }
        }
        group.onRequirement(required -> hashesAlike.test(required) ? union.apply(Traits.of(required)) : null);
        return group.add(union.apply(Traits.ANY));
    }

    private static RelDataType type(Estimate estimate, int column) {
        return estimate.rowType().getFieldList().get(column).getType();
    }
}
