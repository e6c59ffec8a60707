package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Equality;
import dev.tufa.rules.rewrite.scalar.Hazards;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.util.ImmutableBitSet;

/** Derives uniqueness from enforced keys, grouping and equalities. Columns of enclosing plans count as constants. */
public final class Keys {
    private Keys() {}

    public static boolean hasAtMostOneRow(Plan plan) {
        return isUnique(plan, ImmutableBitSet.of());
    }

    /** Whether no two rows agree on the given columns, nulls agreeing with each other. */
    public static boolean isUnique(Plan plan, ImmutableBitSet ids) {
        if (plan instanceof Scan scan) {
            return scan.hasKeyIn(ids);
        } else if (plan instanceof Constants constants) {
            return constants.tuples.size() <= 1;
        } else if (plan instanceof SharedScan scan) {
            return scan.shared.body() instanceof Group group
                    && scan.sourcesOf(ids).contains(group.keyIds());
        } else if (plan instanceof Select select) {
            return isUnique(select.input(), determined(ids, Equality.bothWays(select.conjuncts), plan.columns()));
        } else if (plan instanceof Extend extend) {
            ImmutableBitSet.Builder known = ImmutableBitSet.builder().addAll(ids);
            extend.definitions.forEach((column, value) -> {
                if (ids.get(column.id()) && value instanceof Column source) {
                    known.set(source.id());
                }
            });
            return isUnique(plan.input(), known.build());
        } else if (plan instanceof Group group) {
            return ids.contains(group.keyIds()) || isUnique(group.input(), ids.intersect(group.keyIds()));
        } else if (plan instanceof Order order) {
            return Order.count(order.fetch) == 1 || isUnique(order.input(), ids);
        } else if (plan instanceof InnerJoin join) {
            return isUniqueInJoin(join, ids);
        } else if (plan instanceof Pairing pairing) {
            return isUniqueInPairing(pairing, ids);
        }
        return plan instanceof Over && isUnique(plan.input(), ids);
    }

    /** Whether each left row matches at most one right row. */
    public static boolean matchesOnce(Pairing join) {
        return hasAtMostOneRow(matches(join));
    }

    /** The right rows that match a left row, whose columns are constants there. */
    private static Plan matches(Pairing pairing) {
        return Select.of(pairing.right(), pairing instanceof SidedJoin join ? join.conditions : List.of());
    }

    private static boolean isUniqueInPairing(Pairing pairing, ImmutableBitSet ids) {
        if (pairing.type == JoinRelType.FULL || !isUnique(pairing.left(), ids)) {
            return false;
        }
        return !pairing.type.projectsRight() || isUnique(matches(pairing), ids);
    }

    /** An input whose key is known has all its columns known, which may in turn fix other inputs' keys. */
    private static boolean isUniqueInJoin(InnerJoin join, ImmutableBitSet ids) {
        List<Equality> equalities = Equality.bothWays(join.conditions);
        List<Plan> open = new ArrayList<>(join.inputs());
        ImmutableBitSet known = ids;
        for (int before = -1; before != open.size() && !open.isEmpty(); ) {
            before = open.size();
            known = determined(known, equalities, join.columns());
            for (Iterator<Plan> inputs = open.iterator(); inputs.hasNext(); ) {
                Plan input = inputs.next();
                if (isUnique(input, known)) {
                    known = known.union(input.columns());
                    inputs.remove();
                }
            }
        }
        return open.isEmpty();
    }

    /** Adds the columns that equal an expression of known columns and constants. */
    private static ImmutableBitSet determined(ImmutableBitSet ids, List<Equality> equalities, ImmutableBitSet local) {
        BitSet known = ids.toBitSet();
        for (boolean grew = true; grew; ) {
            grew = false;
            for (Equality equality : equalities) {
                if (equality.left() instanceof Column column
                        && !known.get(column.id())
                        && !Columns.any(equality.right(), other -> local.get(other.id()) && !known.get(other.id()))
                        && !Hazards.isVolatile(equality.right())) {
                    known.set(column.id());
                    grew = true;
                }
            }
        }
        return ImmutableBitSet.fromBitSet(known);
    }
}
