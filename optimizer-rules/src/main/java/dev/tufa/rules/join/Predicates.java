package dev.tufa.rules.join;

import static java.util.Objects.requireNonNull;

import dev.tufa.rules.join.EqualityClasses.Term;
import dev.tufa.rules.join.Region.Condition;
import dev.tufa.rules.join.search.DisjointSets;
import dev.tufa.rules.join.search.Edge;
import dev.tufa.spi.Evaluator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Works out which inputs each condition of a region must wait for. These are the conflict rules:
 *
 * <ul>
 *   <li>Left, semi, anti and mark joins commute with one another and with inner joins on their left side, so each waits
 *       only for the inputs that it reads.
 *   <li>Whatever reads a padded column or a mark waits for the join that makes it.
 *   <li>The exception is a left join that rejects the padding of the left joins that it reads. It may run before them:
 *       {@code (A left B) left C} is {@code A left (B left C)}.
 *   <li>Whatever can raise an error waits for every input that earlier conditions tie to those that it reads, so it
 *       sees no row that those conditions removed.
 * </ul>
 */
final class Predicates {
    /**
     * A conjunct of a filter or an inner join.
     *
     * @param needs the inputs that it waits for
     * @param edge the join that it gives a reason for, if any; keyed if each operand can be computed on one side
     */
    record Conjunct(
            RexNode expression,
            ImmutableBitSet needs,
            boolean canFail,
            @Nullable Edge edge) {}

    /**
     * The join of a dependent input.
     *
     * @param reads the other inputs that its condition reads
     * @param required the inputs that it waits for
     */
    record Dependency(RexNode condition, ImmutableBitSet reads, ImmutableBitSet required, boolean keyed) {}

    private final Region region;
    private final Evaluator evaluator;
    private final List<Conjunct> conjuncts = new ArrayList<>();
    private final List<RexNode> asWritten = new ArrayList<>();
    private final Map<Integer, Dependency> dependencies = new HashMap<>();
    private final EqualityClasses equalities = new EqualityClasses();
    private final List<List<Term>> classes;

    /** Inputs that the conditions seen so far tie together. */
    private final DisjointSets tied;

    /** For each dependent input, the inputs that must be joined before its columns can be read. */
    private final Map<Integer, ImmutableBitSet> readableAfter = new HashMap<>();

    Predicates(Region region, Evaluator evaluator) {
        this.region = region;
        this.evaluator = evaluator;
        tied = new DisjointSets(region.inputs().size());
        for (Condition condition : region.conditions()) {
            if (condition.dependent() == Condition.INNER) {
                addInner(condition);
            } else {
                addDependent(condition);
            }
        }
        classes = equalities.classes();
    }

    /** The inner conjuncts that are in no class. Those that can fail are in the order in which they must run. */
    List<Conjunct> conjuncts() {
        return conjuncts;
    }

    List<List<Term>> classes() {
        return classes;
    }

    /** All inner conjuncts, those that made the classes included. */
    List<RexNode> asWritten() {
        return asWritten;
    }

    Map<Integer, Dependency> dependencies() {
        return dependencies;
    }

    Dependency dependency(int input) {
        return requireNonNull(dependencies.get(input));
    }

    private void addInner(Condition condition) {
        List<RexNode> written = RelOptUtil.conjunctions(condition.expression());
        // A hash join computes its keys before any of its own conjuncts has run.
        List<@Nullable Edge> keys = new ArrayList<>();
        written.forEach(conjunct -> keys.add(keyEdge(conjunct, condition.safe())));
        for (int i = 0; i < written.size(); i++) {
            RexNode conjunct = written.get(i);
            Edge key = keys.get(i);
            ImmutableBitSet read = orFirst(region.inputsOf(conjunct), condition);
            asWritten.add(conjunct);
            if (key == null || !addToClass(conjunct, key)) {
                boolean canFail = !condition.safe() && evaluator.canFailAnywhere(conjunct);
                ImmutableBitSet needs = key != null ? key.left().union(key.right()) : needs(read, canFail);
                Edge edge = key != null || canFail ? key : unkeyedEdge(read);
                conjuncts.add(new Conjunct(conjunct, needs, canFail, edge));
            }
            tie(read);
        }
    }

    private @Nullable Edge keyEdge(RexNode conjunct, boolean safe) {
        RexCall equality = Expressions.asEquality(conjunct);
        if (equality == null) {
            return null;
        }
        return edge(
                needs(equality.getOperands().get(0), safe),
                needs(equality.getOperands().get(1), safe),
                true);
    }

    /** A conjunct over three or more inputs gives no edge; if nothing else joins them, a cross product does. */
    private @Nullable Edge unkeyedEdge(ImmutableBitSet read) {
        return read.cardinality() == 2
                ? edge(readable(ImmutableBitSet.of(read.nth(0))), readable(ImmutableBitSet.of(read.nth(1))), false)
                : null;
    }

    private static @Nullable Edge edge(ImmutableBitSet left, ImmutableBitSet right, boolean keyed) {
        return left.isEmpty() || right.isEmpty() || left.intersects(right) ? null : new Edge(left, right, keyed);
    }

    private boolean addToClass(RexNode conjunct, Edge key) {
        if (!conjunct.isA(SqlKind.EQUALS)
                || key.left().cardinality() > 1
                || key.right().cardinality() > 1) {
            return false;
        }
        RexNode left = ((RexCall) conjunct).getOperands().get(0);
        RexNode right = ((RexCall) conjunct).getOperands().get(1);
        if (!EqualityClasses.canHold(left.getType(), right.getType())) {
            return false;
        }
        equalities.add(
                new Term(left, key.left().nth(0)), new Term(right, key.right().nth(0)));
        return true;
    }

    private void addDependent(Condition condition) {
        int input = condition.dependent();
        RexNode expression = condition.expression();
        List<RexNode> written = RelOptUtil.conjunctions(expression);
        ImmutableBitSet read = orFirst(region.inputsOf(expression).clear(input), condition);
        boolean canFail = evaluator.canFailAnywhere(expression);
        ImmutableBitSet needs = needs(read, canFail);
        boolean associates = !canFail
                && isPadded(input)
                && read.allMatch(this::isPadded)
                && written.stream().anyMatch(conjunct -> rejectsPadding(conjunct, input));
        boolean keyed = written.stream().anyMatch(conjunct -> isKey(conjunct, input));
        dependencies.put(input, new Dependency(expression, read, associates ? read : needs, keyed));
        readableAfter.put(input, needs);
        tie(read.set(input));
    }

    private boolean isKey(RexNode conjunct, int dependent) {
        RexCall equality = Expressions.asEquality(conjunct);
        if (equality == null) {
            return false;
        }
        ImmutableBitSet a = region.inputsOf(equality.getOperands().get(0));
        ImmutableBitSet b = region.inputsOf(equality.getOperands().get(1));
        ImmutableBitSet right = ImmutableBitSet.of(dependent);
        return edge(a, b, true) != null && (a.equals(right) || b.equals(right));
    }

    private boolean isPadded(int input) {
        return region.inputs().get(input).type() == JoinRelType.LEFT;
    }

    /** Whether the conjunct is null, and so not true, when all columns but the dependent input's are. */
    private boolean rejectsPadding(RexNode expression, int dependent) {
        if (expression instanceof RexInputRef ref) {
            return region.inputOf(ref.getIndex()) != dependent;
        }
        return expression instanceof RexCall call
                && evaluator.isStrict(call)
                && call.getOperands().stream().anyMatch(operand -> rejectsPadding(operand, dependent));
    }

    private ImmutableBitSet needs(RexNode expression, boolean safe) {
        return needs(region.inputsOf(expression), !safe && evaluator.canFailAnywhere(expression));
    }

    private ImmutableBitSet needs(ImmutableBitSet read, boolean canFail) {
        return readable(canFail ? tied.reach(read) : read);
    }

    private ImmutableBitSet readable(ImmutableBitSet inputs) {
        ImmutableBitSet all = inputs;
        for (int input : inputs) {
            ImmutableBitSet earlier = readableAfter.get(input);
            all = earlier == null ? all : all.union(earlier);
        }
        return all;
    }

    private void tie(ImmutableBitSet inputs) {
        inputs.forEachInt(input -> tied.union(inputs.nextSetBit(0), input));
    }

    /** A condition that reads nothing still needs a place. */
    private static ImmutableBitSet orFirst(ImmutableBitSet read, Condition condition) {
        return read.isEmpty() ? ImmutableBitSet.of(condition.firstInput()) : read;
    }
}
