package dev.tufa.metadata;

import dev.tufa.spi.rex.BoxedValues;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Chooses the part of a join graph through which skew is followed: trees in which relations and classes of equal
 * columns alternate. The most skewed classes go in first, until the work that all subsets would take is spent.
 */
final class SkewForest {
    /** Evenly spread keys that merely vary by chance, as in generated benchmarks, stay below this. */
    private static final double LEAST_SKEW = 1.7;

    /** A query that reads fewer rows runs in about the time that following its skew would take. */
    private static final double LEAST_TABLE_ROWS = 10_000;

    private static final int MAX_RELATIONS = 24;

    /** How many passes over a relation's sample all the subsets together may need. */
    private static final double MAX_PASSES = 96;

    /** Each subset is a sum over keys, so past this many subsets only the most frequent keys are followed. */
    private static final double MAX_SUBSETS_WITH_ALL_KEYS = 128;

    private static final double LEAST_PART_OF_KEYS = 1.0 / 64;

    final List<SkewedClass> classes = new ArrayList<>();

    /** The class at the top of each tree. */
    final List<SkewedClass> roots = new ArrayList<>();

    private final JoinGraph graph;

    SkewForest(JoinGraph graph) {
        this.graph = graph;
        List<SkewedClass> candidates = graph.size() > MAX_RELATIONS || !hasSkew() ? List.of() : candidates();
        if (candidates.stream().noneMatch(keys -> keys.skew >= LEAST_SKEW && isDear(keys))) {
            return;
        }
        for (SkewedClass candidate : candidates) {
            if (!closesCycle(candidate)) {
                classes.add(candidate);
                if (passes(bestRoot(candidate), 0) > MAX_PASSES) {
                    classes.remove(candidate);
                }
            }
        }
        long rooted = 0;
        double subsets = 0;
        for (SkewedClass keys : classes) {
            if ((keys.relations & rooted) == 0) {
                SkewedClass root = bestRoot(keys);
                roots.add(root);
                rooted |= tree(keys.relations);
                subsets += subtrees(root, 0);
            }
        }
        for (SkewedClass keys : classes) {
            keys.chooseKeys(Math.max(LEAST_PART_OF_KEYS, Math.min(1, MAX_SUBSETS_WITH_ALL_KEYS / subsets)));
        }
    }

    private boolean hasSkew() {
        for (KeyClass keys : graph.classes) {
            for (KeyClass.Member member : keys.members()) {
                Origin origin = graph.columns.origin(member.column());
                if (origin != null && origin.skew() >= LEAST_SKEW) {
                    return true;
                }
            }
        }
        return false;
    }

    private List<SkewedClass> candidates() {
        List<SkewedClass> candidates = new ArrayList<>();
        for (KeyClass keys : graph.classes) {
            List<KeyClass.Member> members = usableMembers(keys);
            if (members.size() > 1 && !isPartOfCompositeKey(keys)) {
                candidates.add(new SkewedClass(keys, members, graph.columns));
            }
        }
        candidates.sort(Comparator.comparingDouble(keys -> -keys.skew));
        return candidates;
    }

    private List<KeyClass.Member> usableMembers(KeyClass keys) {
        List<KeyClass.Member> usable = new ArrayList<>();
        RelDataType type = null;
        for (KeyClass.Member member : keys.members()) {
            Origin origin = graph.columns.origin(member.column());
            if (origin != null
                    && graph.relation(member.relation()).selection() != null
                    && (type == null || BoxedValues.sameUnits(type, origin.type()))
                    && usable.stream().noneMatch(other -> other.relation() == member.relation())
                    && origin.table().sample(ImmutableBitSet.of(origin.column())) != null
                    && origin.statistics() != null) {
                usable.add(member);
                type = origin.type();
            }
        }
        return usable;
    }

    /** Skew in one column of a composite key says little of the whole key. */
    private boolean isPartOfCompositeKey(KeyClass keys) {
        return graph.classes.stream().anyMatch(other -> other != keys && Long.bitCount(mask(keys) & mask(other)) > 1);
    }

    private static long mask(KeyClass keys) {
        long mask = 0;
        for (KeyClass.Member member : keys.members()) {
            mask |= 1L << member.relation();
        }
        return mask;
    }

    private boolean isDear(SkewedClass keys) {
        return keys.members.stream()
                        .mapToDouble(
                                member -> selection(member.relation()).table().rows())
                        .sum()
                >= LEAST_TABLE_ROWS;
    }

    Selection selection(int relation) {
        return Objects.requireNonNull(graph.relation(relation).selection());
    }

    private boolean closesCycle(SkewedClass candidate) {
        return candidate.members.stream()
                .anyMatch(member -> Long.bitCount(tree(1L << member.relation()) & candidate.relations) > 1);
    }

    /** All the relations that the chosen classes connect to some. */
    private long tree(long some) {
        long reached = some;
        for (SkewedClass keys : classes) {
            reached |= (keys.relations & some) == 0 ? 0 : keys.relations;
        }
        return reached == some ? some : tree(reached);
    }

    private SkewedClass bestRoot(SkewedClass inTree) {
        long tree = tree(inTree.relations);
        return classes.stream()
                .filter(keys -> (keys.relations & tree) != 0)
                .min(Comparator.comparingDouble(keys -> passes(keys, 0)))
                .orElseThrow();
    }

    /** A relation's classes, except the one above it. */
    List<SkewedClass> below(int relation, SkewedClass above) {
        return classes.stream()
                .filter(keys -> keys != above && (keys.relations >> relation & 1) != 0)
                .toList();
    }

    /** A class's members, except that of the relation above it, which is given as a bit. */
    static List<KeyClass.Member> below(SkewedClass keys, long above) {
        return keys.members.stream()
                .filter(member -> 1L << member.relation() != above)
                .toList();
    }

    /** The ways to choose relations below a class that stay connected to it. */
    private double subtrees(SkewedClass keys, long above) {
        double ways = 1;
        for (KeyClass.Member member : below(keys, above)) {
            ways *= 1 + subtrees(member.relation(), keys);
        }
        return ways;
    }

    private double subtrees(int relation, SkewedClass above) {
        double ways = 1;
        for (SkewedClass keys : below(relation, above)) {
            ways *= subtrees(keys, 1L << relation);
        }
        return ways;
    }

    /** A relation's sample is passed over once for each choice of the relations below it. */
    private double passes(SkewedClass keys, long above) {
        double passes = 0;
        for (KeyClass.Member member : below(keys, above)) {
            passes += subtrees(member.relation(), keys);
            for (SkewedClass lower : below(member.relation(), keys)) {
                passes += passes(lower, 1L << member.relation());
            }
        }
        return passes;
    }
}
