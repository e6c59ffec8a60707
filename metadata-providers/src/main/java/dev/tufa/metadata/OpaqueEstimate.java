package dev.tufa.metadata;

import org.apache.calcite.util.ImmutableBitSet;

/** Rows of which only the number is known. */
final class OpaqueEstimate extends Estimate {
    private final Sourced size;

    OpaqueEstimate(Sourced size) {
        this.size = size;
    }

    @Override
    protected Sourced deriveSize() {
        return size;
    }

    @Override
    protected ColumnEstimate deriveColumn(int column) {
        return ColumnEstimate.of(rows(), 0, Source.GUESS);
    }

    @Override
    protected boolean deriveUnique(ImmutableBitSet group) {
        return size.source() == Source.EXACT && size.value() <= 1;
    }

    @Override
    protected long deriveFingerprint() {
        return Fingerprints.unique();
    }
}
