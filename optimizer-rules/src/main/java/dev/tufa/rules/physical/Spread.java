package dev.tufa.rules.physical;

import dev.tufa.enforcers.Memo;
import dev.tufa.metadata.Estimator;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Decides whether hashing on fewer than all of an operator's keys still keeps every partition busy. */
final class Spread {
    private static final int MIN_VALUES_PER_PARTITION = 8;

    private Spread() {}

    static boolean even(Memo memo, Estimator estimator, RelNode node, List<Integer> columns) {
        double needed = Math.min(
                estimator.rows(node) / 2,
                (double) MIN_VALUES_PER_PARTITION * memo.target().partitions());
        return estimator.distinct(node, ImmutableBitSet.of(columns)) >= needed;
    }
}
