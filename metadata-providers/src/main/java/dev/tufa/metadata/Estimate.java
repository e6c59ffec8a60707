package dev.tufa.metadata;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** What is believed about the rows of one node. All but their number is worked out only when asked for. */
abstract class Estimate implements Columns {
    /** Leaves room to multiply by widths and costs without reaching infinity. */
    static final double MAX_ROWS = 1e100;

    private final Map<Integer, ColumnEstimate> columns = new HashMap<>();
    private @Nullable Sourced size;
    private @Nullable Long fingerprint;

    protected abstract Sourced deriveSize();

    protected abstract ColumnEstimate deriveColumn(int column);

    protected abstract long deriveFingerprint();

    /** Whether no two rows agree on the columns, counting nulls as equal. This is a fact, not an estimate. */
    abstract boolean isUnique(ImmutableBitSet columns);

    /** The combinations of two or more columns' values; by default as if the columns were independent. */
    protected double deriveGroups(ImmutableBitSet group) {
        double possible = 1;
        for (int column : group) {
            possible = Math.min(MAX_ROWS, possible * groups(ImmutableBitSet.of(column)));
        }
        return possible;
    }

    /** The rows of one table that this node's rows are, if they are. */
    @Nullable
    Selection selection() {
        return null;
    }

    final Sourced size() {
        if (size == null) {
            resize(deriveSize());
        }
        return Objects.requireNonNull(size);
    }

    final void resize(Sourced rows) {
        boolean empty = rows.value() == 0 && rows.source() == Source.EXACT;
        size = empty ? rows : rows.with(rows.value() >= 1 ? Math.min(MAX_ROWS, rows.value()) : 1);
    }

    final double rows() {
        return size().value();
    }

    @Override
    public final ColumnEstimate column(int column) {
        ColumnEstimate known = columns.get(column);
        if (known == null) {
            known = deriveColumn(column);
            columns.put(column, known);
        }
        return known;
    }

    /** How many rows a GROUP BY on the columns would yield. */
    final double groups(ImmutableBitSet group) {
        if (group.isEmpty() || rows() <= 1) {
            return 1;
        }
        if (isUnique(group)) {
            return rows();
        }
        if (group.cardinality() > 1) {
            return Math.max(1, Math.min(rows(), deriveGroups(group)));
        }
        ColumnEstimate column = column(group.nth(0));
        return Math.min(rows(), column.distinct() + Math.min(1, column.nullShare() * rows()));
    }

    /** Equal for subplans that yield the same number of rows because they do the same work on the same data. */
    final long fingerprint() {
        if (fingerprint == null) {
            fingerprint = deriveFingerprint();
        }
        return fingerprint;
    }

    @Override
    public long fingerprint(int column) {
        return Fingerprints.of(fingerprint(), column);
    }

    @Override
    public @Nullable Origin origin(int column) {
        return null;
    }

    /** The fingerprints of the relations that this node joins, if it is an inner join. */
    List<Long> joined() {
        return List.of();
    }
}
