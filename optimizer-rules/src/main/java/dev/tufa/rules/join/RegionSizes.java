package dev.tufa.rules.join;

import static java.util.Objects.requireNonNull;

import dev.tufa.metadata.Estimator;
import dev.tufa.metadata.JoinModel;
import dev.tufa.rules.join.Predicates.Conjunct;
import dev.tufa.rules.join.Predicates.Dependency;
import dev.tufa.rules.join.Region.Input;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * The rows of any joinable set of a region's inputs, whatever their order: the estimator's figure for the inner joins,
 * times a fixed factor for each other join, and for each conjunct that reads what such a join adds or that is held back
 * because it can fail.
 */
final class RegionSizes {
    private record Factor(ImmutableBitSet needs, double value) {}

    private final Region region;
    private final Predicates predicates;
    private final Estimator estimator;
    private final JoinModel innerJoins;
    private final BitSet dependents = new BitSet();

    /** By dependent input: the rows that its join returns for each row of its left side. */
    private final double[] growth;

    private final List<Factor> factors = new ArrayList<>();

    /** What makes a hinted set, and each set that holds it, as large as the hint says. */
    private final List<Factor> corrections = new ArrayList<>();

    /** @param hinted the rows of some sets, each after those within it */
    RegionSizes(Region region, Predicates predicates, Estimator estimator, Map<ImmutableBitSet, Double> hinted) {
        this.region = region;
        this.predicates = predicates;
        this.estimator = estimator;
        List<RelNode> nodes = new ArrayList<>();
        growth = new double[region.inputs().size()];
        for (int i = 0; i < growth.length; i++) {
            Input input = region.inputs().get(i);
            nodes.add(input.type() == JoinRelType.LEFT_MARK ? withRoomForMark(input.node()) : input.node());
            if (input.type() != JoinRelType.INNER) {
                dependents.set(i);
                growth[i] = input.type() == JoinRelType.LEFT_MARK ? 1 : growth(i);
            }
        }
        Set<RexNode> heldBack = new HashSet<>();
        predicates.conjuncts().stream().filter(this::isHeldBack).forEach(held -> heldBack.add(held.expression()));
        innerJoins = estimator.joinModel(
                nodes,
                predicates.asWritten().stream()
                        .filter(conjunct -> readsOnlyFreeInputs(conjunct) && !heldBack.contains(conjunct))
                        .toList());
        for (Conjunct conjunct : predicates.conjuncts()) {
            if (!readsOnlyFreeInputs(conjunct.expression()) || isHeldBack(conjunct)) {
                Built rows = sketch(region.inputsOf(conjunct.expression()));
                double kept = estimator.selectivity(rows.node(), rows.localize(conjunct.expression()));
                factors.add(new Factor(conjunct.needs(), kept));
            }
        }
        hinted.forEach(
                (inputs, rows) -> corrections.add(new Factor(inputs, Math.max(1, rows) / rows(inputs.toBitSet()))));
    }

    double rows(BitSet inputs) {
        double rows = estimated(inputs);
        if (corrections.isEmpty()) {
            return rows;
        }
        for (Factor correction : corrections) {
            rows *= correction.needs.allMatch(inputs::get) ? correction.value : 1;
        }
        return Math.max(1, Math.min(rows, Double.MAX_VALUE));
    }

    private double estimated(BitSet inputs) {
        if (isPlain(inputs)) {
            return innerJoins.rows(inputs);
        }
        BitSet free = (BitSet) inputs.clone();
        free.andNot(dependents);
        // With no free input, the first is the left side of the rest.
        int head = free.isEmpty() ? inputs.nextSetBit(0) : -1;
        double rows = head < 0
                ? innerJoins.rows(free)
                : estimator.rows(region.inputs().get(head).node());
        for (int input = inputs.nextSetBit(0); input >= 0; input = inputs.nextSetBit(input + 1)) {
            rows *= dependents.get(input) && input != head ? growth[input] : 1;
            rows = Math.min(rows, Double.MAX_VALUE);
        }
        for (Factor factor : factors) {
            rows *= factor.needs.allMatch(inputs::get) ? factor.value : 1;
        }
        return Math.max(1, rows);
    }

    /** Tells the estimator that a node is the join of these inputs, so that all orders of them have one row count. */
    void describe(RelNode node, ImmutableBitSet inputs) {
        BitSet set = inputs.toBitSet();
        if (isPlain(set)) {
            innerJoins.describe(node, set);
        }
        if (corrections.stream().anyMatch(correction -> inputs.contains(correction.needs))) {
            estimator.assume(node, rows(set));
        }
    }

    /** Whether the estimator's figure for the inner joins is all there is to a set. */
    private boolean isPlain(BitSet inputs) {
        return !inputs.intersects(dependents)
                && (factors.isEmpty() || factors.stream().noneMatch(factor -> factor.needs.allMatch(inputs::get)));
    }

    /** Whether it waits for inputs that it does not read, and so does not thin out those that it does. */
    private boolean isHeldBack(Conjunct conjunct) {
        if (!conjunct.canFail() || conjunct.edge() != null) {
            return false;
        }
        ImmutableBitSet read = region.inputsOf(conjunct.expression());
        return !read.isEmpty() && !read.contains(conjunct.needs());
    }

    private boolean readsOnlyFreeInputs(RexNode expression) {
        return dependents.isEmpty() || !region.inputsOf(expression).anyMatch(dependents::get);
    }

    private double growth(int dependent) {
        Built left = sketch(predicates.dependency(dependent).reads());
        return estimator.rows(attach(left, dependent).node()) / Math.max(1, estimator.rows(left.node()));
    }

    /**
     * A plan for the estimator alone, with the columns of these inputs: dependent ones are joined as they will be, and
     * the rest crossed. It goes back only one join, so that a long chain of them stays cheap.
     */
    private Built sketch(ImmutableBitSet inputs) {
        BitSet attached = new BitSet();
        BitSet all = inputs.toBitSet();
        for (int i = all.length() - 1; i >= 0; i = all.previousSetBit(i - 1)) {
            if (dependents.get(i) && (inputs.get(i) || region.inputs().get(i).type() == JoinRelType.LEFT_MARK)) {
                attached.set(i);
                predicates.dependency(i).reads().forEachInt(all::set);
            }
        }
        Built built = null;
        for (int i = all.nextSetBit(0); i >= 0; i = all.nextSetBit(i + 1)) {
            Built next = Built.of(region.inputs().get(i));
            if (built == null) {
                built = next;
            } else if (attached.get(i)) {
                built = attach(built, i);
            } else {
                built = built.join(JoinRelType.INNER, next, region.rexBuilder().makeLiteral(true), next.columns());
            }
        }
        return requireNonNull(built);
    }

    private Built attach(Built left, int dependent) {
        Input input = region.inputs().get(dependent);
        Dependency join = predicates.dependency(dependent);
        Built right = Built.of(input);
        return left.join(
                input.type(), right, join.condition(), region.addedBy(input.type(), dependent, right.columns()));
    }

    /** The estimator numbers the inputs' own columns alone, so a filler keeps its numbers in step with the region's. */
    private RelNode withRoomForMark(RelNode node) {
        RexBuilder builder = region.rexBuilder();
        List<RexNode> columns = new ArrayList<>(builder.identityProjects(node.getRowType()));
        columns.add(builder.makeNullLiteral(builder.getTypeFactory().createSqlType(SqlTypeName.BOOLEAN)));
        return LogicalProject.create(node, List.of(), columns, (List<String>) null, Set.of());
    }
}
