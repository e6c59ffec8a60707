package dev.tufa.metadata;

import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** The rows of several inputs, one after another. */
final class UnionEstimate extends Estimate {
    private final List<? extends Estimate> inputs;

    UnionEstimate(List<? extends Estimate> inputs) {
        this.inputs = inputs;
    }

    @Override
    protected Sourced deriveSize() {
        double rows = 0;
        Source source = Source.EXACT;
        for (Estimate input : inputs) {
            rows += input.rows();
            source = source.weakest(input.size().source());
        }
        return new Sourced(rows, source);
    }

    /** Branches are taken to draw on one domain, except that constants tell them apart. */
    @Override
    protected ColumnEstimate deriveColumn(int column) {
        double domain = 1;
        double constants = 0;
        double nulls = 0;
        Source source = Source.DISTINCT_COUNTS;
        for (Estimate input : inputs) {
            ColumnEstimate part = input.column(column);
            domain = Math.max(domain, part.domain());
            constants += part.domain() == 1 && part.nullShare() < 1 ? 1 : 0;
            nulls += part.nullShare() * input.rows();
            source = source.weakest(part.source());
        }
        double missed = 1;
        for (Estimate input : inputs) {
            missed *= 1 - input.column(column).distinct() / domain;
        }
        double distinct = Math.max(constants, domain * (1 - missed));
        return new ColumnEstimate(distinct, domain, nulls / Math.max(1, rows()), ValueSet.ALL, source);
    }

    @Override
    protected @Nullable Extent widestExtent(int column) {
        Extent all = inputs.get(0).extent(column);
        for (Estimate input : inputs.subList(1, inputs.size())) {
            Extent part = all == null ? null : input.extent(column);
            all = all == null || part == null ? null : all.span(part);
        }
        return all;
    }

    @Override
    protected double deriveGroups(ImmutableBitSet group) {
        double apart = 0;
        for (Estimate input : inputs) {
            apart += input.groups(group);
        }
        return Math.min(apart, super.deriveGroups(group));
    }

    @Override
    protected boolean deriveUnique(ImmutableBitSet group) {
        return false;
    }

    @Override
    protected long deriveFingerprint() {
        return Fingerprints.of(inputs.stream().mapToLong(Estimate::fingerprint).sum(), inputs.size());
    }

    @Override
    protected long deriveFingerprint(int column) {
        return Fingerprints.of(
                inputs.stream().mapToLong(input -> input.fingerprint(column)).sum(), inputs.size());
    }
}
