package dev.tufa.metadata;

import java.util.function.Supplier;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Some of an input's rows, chosen with no regard to their values, as by a LIMIT. */
class SubsetEstimate extends Estimate {
    protected final Estimate input;
    private final Supplier<Sourced> size;
    private final Supplier<Long> choice;

    /** @param choice the fingerprint of how the rows are chosen */
    SubsetEstimate(Estimate input, Supplier<Sourced> size, Supplier<Long> choice) {
        this.input = input;
        this.size = size;
        this.choice = choice;
    }

    @Override
    protected Sourced deriveSize() {
        return size.get();
    }

    @Override
    protected ColumnEstimate deriveColumn(int column) {
        return input.column(column).thinned(input.rows(), rows());
    }

    @Override
    protected double deriveGroups(ImmutableBitSet group) {
        return Math.min(super.deriveGroups(group), Draws.surviving(input.groups(group), input.rows(), rows()));
    }

    @Override
    protected boolean deriveUnique(ImmutableBitSet group) {
        return input.isUnique(group);
    }

    @Override
    protected @Nullable Copied copied(int column) {
        return new Copied(input, column);
    }

    @Override
    protected long deriveFingerprint() {
        return Fingerprints.of(input.fingerprint(), choice.get());
    }

    @Override
    protected long deriveFingerprint(int column) {
        return input.fingerprint(column);
    }
}
