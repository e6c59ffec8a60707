package dev.tufa.metadata;

import com.google.common.collect.Lists;
import dev.tufa.spi.Evaluator;
import dev.tufa.spi.statistics.RowSample;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Follows frequent keys through joins. Each relation of a {@link SkewForest} passes up to the class above it how many
 * rows each key has once the relations below are joined in; a class multiplies those key by key. Each such vector is
 * made once and shared by all the subsets that need it.
 */
final class SkewModel {
    /** A sample that finds no row has not shown that there is none. */
    private static final double LEAST_ROWS = 0.5;

    /** How far what the drawn keys show of the tail outweighs the belief that it is uniform. */
    private static final double DRAWN_TRUST = 0.9;

    /** A relation: its joined columns, the first being in the class above it, and the classes of the others. */
    private record Branch(int relation, List<KeyCounts> joined, WeightedRows rows, List<Junction> below) {
        long bit() {
            return 1L << relation;
        }
    }

    /** A class, and the relations below it. */
    private record Junction(SkewedClass keys, List<Branch> below) {}

    private final JoinGraph graph;
    private final SkewForest forest;
    private final Evaluator evaluator;
    private final List<Junction> roots;

    /** Both by connected subset of a tree. */
    private final Map<Long, double[]> rowsByKey = new HashMap<>();

    private final Map<Long, Double> logFactors = new HashMap<>();

    SkewModel(JoinGraph graph, Evaluator evaluator) {
        this.graph = graph;
        this.evaluator = evaluator;
        forest = new SkewForest(graph);
        roots = forest.roots.stream().map(root -> junction(root, 0)).toList();
    }

    private Junction junction(SkewedClass keys, long above) {
        return new Junction(
                keys,
                SkewForest.below(keys, above).stream()
                        .map(member -> branch(member.relation(), keys))
                        .toList());
    }

    private Branch branch(int relation, SkewedClass above) {
        List<SkewedClass> lower = forest.below(relation, above);
        List<SkewedClass> classes =
                Stream.concat(Stream.of(above), lower.stream()).toList();
        ImmutableBitSet keyColumns = ImmutableBitSet.of(Lists.transform(
                classes,
                keys -> Objects.requireNonNull(
                                graph.columns.origin(keys.member(relation).column()))
                        .column()));
        BaseTable table = forest.selection(relation).table();
        SampleFilter filter = SampleFilter.of(forest.selection(relation), evaluator);
        ImmutableBitSet wanted = keyColumns.union(filter.columns());
        List<KeyCounts> joined = classes.stream()
                .map(keys -> new KeyCounts(keys, keys.member(relation), graph.columns, wanted))
                .toList();
        RowSample uniform = Objects.requireNonNull(table.sample(wanted));
        return new Branch(
                relation,
                joined,
                new WeightedRows(
                        joined,
                        uniform,
                        filter,
                        table.rows(),
                        graph.relation(relation).rows()),
                lower.stream().map(keys -> junction(keys, 1L << relation)).toList());
    }

    /** Whether skew is followed through any join of a set of relations. */
    boolean follows(BitSet set) {
        return forest.classes.stream().anyMatch(keys -> Long.bitCount(keys.relations & bits(set)) > 1);
    }

    /** The logarithm of how many times more rows a set has than evenly spread keys would give. */
    double logFactor(BitSet set) {
        double sum = 0;
        for (Junction root : roots) {
            sum += logFactor(root, false, bits(set));
        }
        return sum;
    }

    private static long bits(BitSet set) {
        return set.isEmpty() ? 0 : set.toLongArray()[0];
    }

    /** Sums over the connected parts of the set whose tops are at this class or below. */
    private double logFactor(Junction junction, boolean joinedAbove, long set) {
        long part = joinedAbove ? 0 : reach(junction, set);
        double sum = Long.bitCount(part) > 1 ? logFactors.computeIfAbsent(part, key -> logFactor(junction, part)) : 0;
        for (Branch branch : junction.below()) {
            for (Junction lower : branch.below()) {
                sum += logFactor(lower, (set & branch.bit()) != 0, set);
            }
        }
        return sum;
    }

    private double logFactor(Junction top, long part) {
        List<Branch> present = present(top, part);
        double[] rows = rowsByKey(present.get(0), part);
        double[] fanout = present.size() == 1
                ? null
                : fanout(
                        present.subList(1, present.size()),
                        part,
                        present.get(0).joined().get(0),
                        rows);
        double total = 0;
        for (int slot = 0; slot < rows.length; slot++) {
            total += rows[slot] * (fanout == null ? 1 : fanout[slot]);
        }

        double even = 0;
        for (long rest = part; rest != 0; rest &= rest - 1) {
            even += Math.log(
                    Math.max(1, graph.relation(Long.numberOfTrailingZeros(rest)).rows()));
        }
        for (SkewedClass keys : forest.classes) {
            even += keys.keys.logSelectivity(BitSet.valueOf(new long[] {part & keys.relations}));
        }
        return Math.log(Math.max(total, Math.min(LEAST_ROWS, Math.exp(even)))) - even;
    }

    /** By slot, the rows of a relation joined with the set's relations below it. */
    private double[] rowsByKey(Branch branch, long set) {
        long part = reach(branch, set);
        double[] rows = rowsByKey.get(part);
        if (rows == null) {
            double[] @Nullable [] fanouts = new double[branch.joined().size()][];
            for (int column = 1; column < fanouts.length; column++) {
                List<Branch> present = present(branch.below().get(column - 1), part);
                if (!present.isEmpty()) {
                    fanouts[column] = fanout(
                            present,
                            part,
                            branch.joined().get(column),
                            branch.rows().rowsBy(column));
                }
            }
            rows = branch.rows().sum(fanouts);
            rowsByKey.put(part, rows);
        }
        return rows;
    }

    /** By slot, how many rows of some joined branches each of another relation's {@code rows} meets. */
    private double[] fanout(List<Branch> branches, long set, KeyCounts other, double[] otherRows) {
        SkewedClass keys = other.keys;
        double[] product = new double[keys.slots()];
        Arrays.fill(product, 1);
        product[keys.nulls()] = 0;
        product[keys.tail()] = Math.min(1, fewestTailKeys(branches) / other.tailKeys);
        for (Branch branch : branches) {
            double[] rows = rowsByKey(branch, set);
            for (int slot = 0; slot < product.length; slot++) {
                product[slot] *= rows[slot];
            }
            product[keys.tail()] /= branch.joined().get(0).tailKeys;
        }
        double[] standsFor = keys.standsFor();
        if (standsFor.length > 0 && otherRows[keys.tail()] > 0) {
            double met = 0;
            for (int slot = 0; slot < standsFor.length; slot++) {
                met += standsFor[slot] * otherRows[slot] * product[slot];
            }
            product[keys.tail()] += DRAWN_TRUST * (met / otherRows[keys.tail()] - product[keys.tail()]);
        }
        return product;
    }

    private static double fewestTailKeys(List<Branch> branches) {
        double fewest = Double.MAX_VALUE;
        for (Branch branch : branches) {
            fewest = Math.min(fewest, branch.joined().get(0).tailKeys);
        }
        return fewest;
    }

    private static List<Branch> present(Junction junction, long set) {
        return junction.below().stream()
                .filter(branch -> (set & branch.bit()) != 0)
                .toList();
    }

    /** The set's relations that hang from a class without a gap. */
    private static long reach(Junction junction, long set) {
        long reached = 0;
        for (Branch branch : junction.below()) {
            reached |= (set & branch.bit()) == 0 ? 0 : reach(branch, set);
        }
        return reached;
    }

    private static long reach(Branch branch, long set) {
        long reached = branch.bit();
        for (Junction junction : branch.below()) {
            reached |= reach(junction, set);
        }
        return reached;
    }
}
