package dev.tufa.metadata;

import com.google.common.collect.Lists;
import java.util.List;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** One row for each group of each grouping set. */
final class AggregateEstimate extends Estimate {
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
    protected double deriveGroups(ImmutableBitSet group) {
        return group.length() <= keys.size() ? input.groups(inInput(group)) : super.deriveGroups(group);
    }

    @Override
    boolean isUnique(ImmutableBitSet group) {
        ImmutableBitSet grouped = inInput(group);
        return aggregate.getGroupSets().size() == 1
                && (grouped.cardinality() == keys.size() || input.isUnique(grouped));
    }

    private ImmutableBitSet inInput(ImmutableBitSet group) {
        return ImmutableBitSet.of(Lists.transform(group.get(0, keys.size()).asList(), keys::get));
    }

    @Override
    public @Nullable Origin origin(int column) {
        return column < keys.size() ? input.origin(keys.get(column)) : null;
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
    public long fingerprint(int column) {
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
