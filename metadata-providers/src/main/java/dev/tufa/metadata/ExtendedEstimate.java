package dev.tufa.metadata;

import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Each row of an input, once or more, with added columns of which nothing is known. */
class ExtendedEstimate extends Estimate {
    private final Estimate input;
    private final int inputColumns;
    private final Sourced copies;

    ExtendedEstimate(Estimate input, int inputColumns, Sourced copies) {
        this.input = input;
        this.inputColumns = inputColumns;
        this.copies = copies;
    }

    @Override
    protected Sourced deriveSize() {
        return input.size().times(copies);
    }

    @Override
    protected ColumnEstimate deriveColumn(int column) {
        return column < inputColumns ? input.column(column) : ColumnEstimate.unknown(rows());
    }

    @Override
    protected double deriveGroups(ImmutableBitSet group) {
        return group.length() <= inputColumns ? input.groups(group) : super.deriveGroups(group);
    }

    @Override
    protected boolean deriveUnique(ImmutableBitSet group) {
        return copies.equals(Sourced.exact(1)) && input.isUnique(group.get(0, inputColumns));
    }

    @Override
    protected @Nullable Copied copied(int column) {
        return column < inputColumns ? new Copied(input, column) : null;
    }

    @Override
    protected long deriveFingerprint() {
        return Fingerprints.unique();
    }
}
