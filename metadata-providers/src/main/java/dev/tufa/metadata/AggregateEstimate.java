package dev.tufa.metadata;

import com.google.common.collect.Lists;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.statistics.ColumnStatistics;
import java.util.List;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** One row for each group of each grouping set. */
final class AggregateEstimate extends Estimate {
    private static final double LEAST_SHARE = 1e-3;

    private final Estimate input;
    private final Aggregate aggregate;
    private final List<Integer> keys;

    AggregateEstimate(Estimate input, Aggregate aggregate) {
        this.input = input;
        this.aggregate = aggregate;
        keys = aggregate.getGroupSet().toList();
    }

    @Override
    protected Sourced deriveSize() {
        double rows = 0;
        for (ImmutableBitSet set : aggregate.getGroupSets()) {
            rows += input.groups(set);
        }
        if (keys.isEmpty()) {
            return Sourced.exact(rows);
        }
        if (input.isUnique(aggregate.getGroupSet())) {
            return new Sourced(rows, Source.KEYS);
        }
        Source source = Source.DISTINCT_COUNTS;
        for (int key : keys) {
            source = source.weakest(input.column(key).source());
        }
        return new Sourced(rows, source);
    }

    @Override
    protected ColumnEstimate deriveColumn(int column) {
        if (column < keys.size()) {
            ColumnEstimate key = input.column(keys.get(column));
            return keys.size() == 1 && key.nullShare() > 0 ? key.withNullShare(1 / rows()) : key;
        }
        if (keys.isEmpty()) {
            return ColumnEstimate.of(1, 0, Source.EXACT);
        }
        AggregateCall call = aggregate.getAggCallList().get(column - keys.size());
        return switch (call.getAggregation().getKind()) {
            case MIN, MAX, ANY_VALUE, SINGLE_VALUE ->
                input.column(call.getArgList().get(0)).thinned(input.rows(), rows());
            case COUNT -> ColumnEstimate.of(Math.min(rows(), Math.sqrt(input.rows())), 0, Source.GUESS);
            case GROUPING -> ColumnEstimate.of(aggregate.getGroupSets().size(), 0, Source.EXACT);
            default -> ColumnEstimate.of(rows(), 0, Source.GUESS);
        };
    }

    @Override
    public @Nullable Double computedShare(int column, ValueSet values) {
        if (column < keys.size()) {
            return super.computedShare(column, values);
        }
        AggregateCall call = aggregate.getAggCallList().get(column - keys.size());
        if (keys.isEmpty()) {
            // A scalar subquery is checked by counting up to two of its rows, and the query fails if there are two.
            boolean check = call.getAggregation().getKind() == SqlKind.COUNT && input.rows() <= 2;
            return check ? Double.valueOf(values.ranges().contains(Point.of(1)) ? 1 : 0) : null;
        }
        Spread spread = call.isDistinct() || call.hasFilter() ? null : spread(call);
        // Real groups vary more than any curve says, so neither outcome is ruled out.
        return spread == null
                ? null
                : Math.max(LEAST_SHARE, spread.share(values, Layout.of(call.getType()) == Layout.LONG));
    }

    private @Nullable Spread spread(AggregateCall call) {
        double size = input.rows() / rows();
        Origin key = keys.size() == 1 ? input.origin(keys.get(0)) : null;
        double skew = key == null ? 1 : key.skew();
        Spread count = new Spread(size, Math.max(size - 1, size * size * (skew - 1)));
        SqlKind kind = call.getAggregation().getKind();
        if (kind == SqlKind.COUNT) {
            return count;
        }
        boolean sums = kind == SqlKind.SUM || kind == SqlKind.SUM0;
        Origin argument =
                sums || kind == SqlKind.AVG ? input.origin(call.getArgList().get(0)) : null;
        ColumnStatistics statistics = argument == null ? null : argument.statistics();
        Spread value = statistics == null ? null : Spread.of(statistics);
        if (argument == null || value == null) {
            return null;
        }
        Spread result = sums ? value.summed(count) : new Spread(value.mean(), value.variance() / size);
        return result.times(Point.stepsPerUnit(call.getType()) / Point.stepsPerUnit(argument.type()));
    }

    @Override
    protected double deriveGroups(ImmutableBitSet group) {
        return group.length() <= keys.size() ? input.groups(inInput(group)) : super.deriveGroups(group);
    }

    @Override
    protected boolean deriveUnique(ImmutableBitSet group) {
        ImmutableBitSet grouped = inInput(group);
        return aggregate.getGroupSets().size() == 1
                && (grouped.cardinality() == keys.size() || input.isUnique(grouped));
    }

    private ImmutableBitSet inInput(ImmutableBitSet group) {
        return ImmutableBitSet.of(Lists.transform(group.get(0, keys.size()).asList(), keys::get));
    }

    @Override
    protected @Nullable Copied copied(int column) {
        return column < keys.size() ? new Copied(input, keys.get(column)) : null;
    }

    @Override
    protected long deriveFingerprint() {
        long sets = 0;
        for (ImmutableBitSet set : aggregate.getGroupSets()) {
            long columns = 0;
            for (int key : set) {
                columns += input.fingerprint(key);
            }
            sets += Fingerprints.of(columns, 0);
        }
        return Fingerprints.of(input.fingerprint(), sets);
    }

    @Override
    protected long deriveFingerprint(int column) {
        if (column < keys.size()) {
            return input.fingerprint(keys.get(column));
        }
        AggregateCall call = aggregate.getAggCallList().get(column - keys.size());
        long name = Fingerprints.of(call.getAggregation().getName() + call.isDistinct() + call.rexList);
        for (int argument : call.getArgList()) {
            name = Fingerprints.of(name, input.fingerprint(argument));
        }
        return Fingerprints.of(name, call.hasFilter() ? input.fingerprint(call.filterArg) : 0);
    }
}
