package dev.tufa.rules.rewrite.prune;

import com.google.common.collect.Lists;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Group;
import dev.tufa.rules.rewrite.plan.InnerJoin;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Scan;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Equality;
import dev.tufa.rules.rewrite.scalar.Rule;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Finds the grouping keys that other keys determine, as a customer's number determines the name. Padding by an outer
 * join breaks none of the dependencies used, since it makes all the columns in each of them null together.
 */
final class DependentKeys {
    private static final int MOST_KEYS = 64;

    private final List<Scan> scans = new ArrayList<>();
    private final List<Equality> equalities = new ArrayList<>();

    private DependentKeys(Plan input) {
        input.forEach(node -> {
            if (node instanceof Scan scan) {
                scans.add(scan);
            } else if (node instanceof InnerJoin join) {
                for (Equality equality : Equality.bothWays(join.conditions)) {
                    if (isColumnOf(equality.left(), join) && isColumnOf(equality.right(), join)) {
                        equalities.add(equality);
                    }
                }
            }
        });
    }

    static List<Column> of(Group group, Context context) {
        int count = group.keys.size();
        if (count < 2 || count > MOST_KEYS || !context.rules.allow(Rule.ELIMINATE_DEPENDENT_GROUP_KEYS)) {
            return List.of();
        }
        DependentKeys dependencies = new DependentKeys(group.input());
        ImmutableBitSet kept = group.keyIds();
        List<Column> dependent = new ArrayList<>();
        ImmutableBitSet reach = dependencies.closure(kept);
        dependencies.scans.removeIf(scan -> !reach.intersects(scan.columns()));
        for (Column key : Lists.reverse(group.keys)) {
            if (dependencies.closure(kept.clear(key.id())).get(key.id())) {
                kept = kept.clear(key.id());
                dependent.add(0, key);
            }
        }
        if (!dependent.isEmpty()) {
            context.rules.fire(Rule.ELIMINATE_DEPENDENT_GROUP_KEYS);
        }
        return dependent;
    }

    private static boolean isColumnOf(RexNode expression, Plan plan) {
        return expression instanceof Column column && plan.columns().get(column.id());
    }

    private ImmutableBitSet closure(ImmutableBitSet start) {
        ImmutableBitSet known = start;
        for (ImmutableBitSet before = null; !known.equals(before); ) {
            before = known;
            for (Equality equality : equalities) {
                if (known.get(((Column) equality.left()).id())) {
                    known = known.set(((Column) equality.right()).id());
                }
            }
            for (Scan scan : scans) {
                if (known.intersects(scan.columns()) && !known.contains(scan.columns()) && scan.hasKeyIn(known)) {
                    known = known.union(scan.columns());
                }
            }
        }
        return known;
    }
}
