package dev.tufa.traits;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.PhysicalNode;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollationTraitDef;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;

/** The physical properties of a stream: how its rows are spread, and their order within each partition. */
public record Traits(Distribution distribution, RelCollation order) {
    /** The convention of Tufa's physical operators. */
    public static final Convention PHYSICAL = new Convention.Impl("TUFA", PhysicalNode.class);

    public static final Traits ANY = of(Distribution.ANY);
    public static final Traits SINGLE = of(Distribution.SINGLE);
    public static final Traits BROADCAST = of(Distribution.BROADCAST);

    /** No order. */
    public static Traits of(Distribution distribution) {
        return new Traits(distribution, RelCollations.EMPTY);
    }

    public static Traits of(RelTraitSet set) {
        return new Traits(
                requireNonNull(set.getTrait(Distribution.DEFINITION)),
                requireNonNull(set.getTrait(RelCollationTraitDef.INSTANCE)));
    }

    /** Where a key does not say, nulls sort above every value, as in PostgreSQL. */
    public static boolean nullsFirst(RelFieldCollation key) {
        return key.nullDirection == RelFieldCollation.NullDirection.UNSPECIFIED
                ? key.direction.isDescending()
                : key.nullDirection == RelFieldCollation.NullDirection.FIRST;
    }

    public boolean ordered() {
        return !order.getFieldCollations().isEmpty();
    }

    public Traits unordered() {
        return ordered() ? of(distribution) : this;
    }

    public boolean satisfies(Traits required) {
        return distribution.satisfies(required.distribution) && order.satisfies(required.order);
    }

    /**
     * The same properties in other column numbers, a negative one meaning that the column is gone. The order is cut
     * at its first lost key, and a key that repeats an earlier one is dropped.
     */
    public Traits map(IntUnaryOperator mapping) {
        if (!ordered()) {
            return distribution.keys().isEmpty() ? this : of(distribution.map(mapping));
        }
        Map<Integer, RelFieldCollation> keys = new LinkedHashMap<>();
        for (RelFieldCollation key : order.getFieldCollations()) {
            int target = mapping.applyAsInt(key.getFieldIndex());
            if (target < 0) {
                break;
            }
            keys.putIfAbsent(target, key.withFieldIndex(target));
        }
        return new Traits(distribution.map(mapping), RelCollations.of(List.copyOf(keys.values())));
    }
}
