package dev.tufa.metadata;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.tufa.spi.Evaluator;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** The join of two inputs, of any type. */
final class JoinEstimate extends Estimate {
    /** Some rows always lack a match, or nobody would have asked for them. */
    private static final double LEAST_UNMATCHED_SHARE = 0.05;

    private final List<Estimate> sides;
    private final int leftColumns;
    private final JoinRelType type;
    private final RexNode condition;
    private final Supplier<JoinModel> model;
    private final Evaluator evaluator;
    private final List<int[]> equalities = new ArrayList<>();
    private final double[] matched = {Double.NaN, Double.NaN};

    /** @param model the inner join of the two inputs on the condition */
    JoinEstimate(
            Estimate left,
            Estimate right,
            int leftColumns,
            JoinRelType type,
            RexNode condition,
            Supplier<JoinModel> model,
            Evaluator evaluator) {
        this.evaluator = evaluator;
        this.sides = List.of(left, right);
        this.leftColumns = leftColumns;
        this.type = type;
        this.condition = condition;
        this.model = Suppliers.memoize(model::get);
        for (RexNode conjunct : RelOptUtil.conjunctions(condition)) {
            if (conjunct instanceof RexCall call
                    && call.isA(SqlKind.EQUALS)
                    && call.getOperands().get(0) instanceof RexInputRef a
                    && call.getOperands().get(1) instanceof RexInputRef b
                    && sideOf(a.getIndex()) != sideOf(b.getIndex())) {
                equalities.add(new int[] {
                    Math.min(a.getIndex(), b.getIndex()), Math.max(a.getIndex(), b.getIndex()) - leftColumns
                });
            }
        }
    }

    @Override
    protected Sourced deriveSize() {
        Estimate left = sides.get(0);
        if (type == JoinRelType.LEFT_MARK) {
            return left.size();
        }
        Sourced inner = model.get().size(both());
        return inner.with(
                switch (type) {
                    case SEMI -> left.rows() * matched(0);
                    case ANTI -> left.rows() * Math.max(LEAST_UNMATCHED_SHARE, 1 - matched(0));
                    default -> inner.value() + padded(0) + padded(1);
                });
    }

    private static BitSet both() {
        return BitSet.valueOf(new long[] {3});
    }

    /** The share of a side's rows that have a match. */
    private double matched(int side) {
        if (Double.isNaN(matched[side])) {
            matched[side] = model.get().matched(side);
        }
        return matched[side];
    }

    private boolean preserves(int side) {
        return side == 0 ? type.generatesNullsOnRight() : type.generatesNullsOnLeft();
    }

    /** The rows of a side that are kept without a match. */
    private double padded(int side) {
        return preserves(side) ? sides.get(side).rows() * (1 - matched(side)) : 0;
    }

    /** How many of a side's rows reach the output. */
    private double kept(int side) {
        double all = sides.get(side).rows();
        if (preserves(side) || type == JoinRelType.LEFT_MARK) {
            return all;
        }
        return Math.min(rows(), type.projectsRight() ? all * matched(side) : all);
    }

    @Override
    protected ColumnEstimate deriveColumn(int column) {
        if (isMark(column)) {
            return ColumnEstimate.of(2, 0, Source.GUESS);
        }
        int side = sideOf(column);
        Estimate input = sides.get(side);
        ColumnEstimate before = inRange(side, inSide(column));
        int partner = partnerOf(column);
        ColumnEstimate after = partner < 0
                ? before.thinned(
                        input.rows()
                                * before.domain()
                                / input.column(inSide(column)).domain(),
                        kept(side))
                : shared(before, sides.get(1 - side).column(partner));
        double padding =
                preserves(1 - side) ? Math.max(LEAST_UNMATCHED_SHARE, padded(1 - side) / Math.max(1, rows())) : 0;
        return padding == 0 ? after : after.withNullShare(Math.min(1, padding + (1 - padding) * after.nullShare()));
    }

    @Override
    public @Nullable Double computedShare(int column, ValueSet values) {
        if (!isMark(column)) {
            return super.computedShare(column, values);
        }
        double marked = Math.min(matched(0), 1 - LEAST_UNMATCHED_SHARE);
        return (values.ranges().contains(Point.of(1)) ? marked : 0)
                + (values.ranges().contains(Point.of(0)) ? 1 - marked : 0);
    }

    /** A side's column among the rows whose keys lie within the range of the other side's. */
    private ColumnEstimate inRange(int side, int column) {
        Estimate input = sides.get(side);
        if (equalities.size() == 1 && dropsUnmatched(side)) {
            int[] pair = equalities.get(0);
            KeyOverlap overlap = input.selection() == null
                    ? null
                    : KeyOverlap.of(input, pair[side], sides.get(1 - side), pair[1 - side], evaluator);
            if (overlap != null) {
                return overlap.narrow(column);
            }
        }
        return input.column(column);
    }

    private boolean dropsUnmatched(int side) {
        return !preserves(side) && type != JoinRelType.ANTI && type != JoinRelType.LEFT_MARK;
    }

    /** The other side's column that this one equals in every output row, or -1. */
    private int partnerOf(int column) {
        int side = sideOf(column);
        if (dropsUnmatched(side)) {
            for (int[] pair : equalities) {
                if (pair[side] == inSide(column)) {
                    return pair[1 - side];
                }
            }
        }
        return -1;
    }

    /** The values that two joined columns both hold. */
    private ColumnEstimate shared(ColumnEstimate own, ColumnEstimate other) {
        double distinct = Math.min(rows(), Math.min(own.distinct(), other.distinct()));
        return new ColumnEstimate(distinct, Math.min(own.domain(), other.domain()), 0, own.allowed(), own.source());
    }

    @Override
    protected double deriveGroups(ImmutableBitSet group) {
        if (isMark(group.length() - 1)) {
            return 2 * groups(group.clear(leftColumns));
        }
        List<ImmutableBitSet> parts = new ArrayList<>(split(group));
        for (int side = 0; side < 2; side++) {
            // Where one side's grouped columns fix the other's row, the other's columns add no groups.
            if (type == JoinRelType.INNER && !equalities.isEmpty() && determines(parts.get(side), side)) {
                parts.set(1 - side, ImmutableBitSet.of());
            }
        }
        double possible = 1;
        double most = 1;
        for (int side = 0; side < 2; side++) {
            ImmutableBitSet part = parts.get(side);
            Estimate input = sides.get(side);
            double groups = part.cardinality() <= 1
                    ? groups(side == 0 ? part : part.shift(leftColumns))
                    : Draws.surviving(input.groups(part), input.rows(), kept(side));
            possible *= groups;
            most = Math.max(most, groups);
        }
        return Math.max(most, Draws.seen(possible, rows()));
    }

    private boolean determines(ImmutableBitSet columns, int side) {
        return columns.contains(keys(side)) && sides.get(1 - side).isUnique(keys(1 - side));
    }

    @Override
    protected boolean deriveUnique(ImmutableBitSet group) {
        List<ImmutableBitSet> parts = split(group);
        if (!type.projectsRight() || type == JoinRelType.LEFT_MARK) {
            return sides.get(0).isUnique(parts.get(0));
        }
        if (type == JoinRelType.FULL) {
            return false;
        }

        boolean left = sides.get(0).isUnique(parts.get(0));
        boolean right = sides.get(1).isUnique(parts.get(1));
        return (left && right)
                || (left && !preserves(1) && matchesOnce(0))
                || (right && !preserves(0) && matchesOnce(1));
    }

    /** Whether a row of a side has at most one match. */
    private boolean matchesOnce(int side) {
        return sides.get(1 - side).isUnique(keys(1 - side));
    }

    private ImmutableBitSet keys(int side) {
        return ImmutableBitSet.of(Lists.transform(equalities, pair -> pair[side]));
    }

    private List<ImmutableBitSet> split(ImmutableBitSet group) {
        ImmutableBitSet left = group.get(0, leftColumns);
        return List.of(left, group.except(left).shift(-leftColumns));
    }

    private int sideOf(int column) {
        return column < leftColumns ? 0 : 1;
    }

    private int inSide(int column) {
        return column < leftColumns ? column : column - leftColumns;
    }

    private boolean isMark(int column) {
        return type == JoinRelType.LEFT_MARK && column == leftColumns;
    }

    @Override
    protected @Nullable Copied copied(int column) {
        return isMark(column) ? null : new Copied(sides.get(sideOf(column)), inSide(column));
    }

    @Override
    protected Map<Long, Double> inheritedKeySets(int column) {
        Map<Long, Double> sets = new HashMap<>(super.inheritedKeySets(column));
        int partner = partnerOf(column);
        if (partner >= 0) {
            sets.putAll(sides.get(1 - sideOf(column)).keySets(partner));
        }
        return sets;
    }

    @Override
    protected Subplan deriveSubplan() {
        return type == JoinRelType.INNER ? model.get().subplan(both()) : super.deriveSubplan();
    }

    @Override
    protected long deriveFingerprint() {
        long inputs = Fingerprints.of(sides.get(0).fingerprint(), sides.get(1).fingerprint());
        long matching =
                Fingerprints.of(condition, column -> sides.get(sideOf(column)).fingerprint(inSide(column)));
        return Fingerprints.of(Fingerprints.of(inputs, matching), Fingerprints.of(type.name()));
    }

    @Override
    protected long deriveFingerprint(int column) {
        return isMark(column)
                ? super.deriveFingerprint(column)
                : sides.get(sideOf(column)).fingerprint(inSide(column));
    }
}
