package dev.tufa.metadata;

import com.google.common.collect.Lists;
import dev.tufa.spi.statistics.ColumnStatistics;
import dev.tufa.spi.statistics.TableStatistics;
import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** All the rows of a table. */
final class ScanEstimate extends Estimate {
    private final BaseTable table;
    private final List<Integer> columns;

    ScanEstimate(BaseTable table, List<Integer> columns) {
        this.table = table;
        this.columns = columns;
    }

    @Override
    protected Sourced deriveSize() {
        // A table that is empty today may not be when a kept plan runs again.
        return Sourced.exact(Math.max(1, table.rows()));
    }

    @Override
    protected ColumnEstimate deriveColumn(int column) {
        Origin origin = origin(column);
        if (origin.isKey()) {
            return ColumnEstimate.of(rows(), 0, Source.KEYS);
        }
        ColumnStatistics statistics = origin.statistics();
        return statistics == null
                ? ColumnEstimate.unknown(rows())
                : ColumnEstimate.of(statistics.distinct(), statistics.nullShare(), Source.DISTINCT_COUNTS);
    }

    @Override
    protected double deriveGroups(ImmutableBitSet group) {
        double independent = super.deriveGroups(group);
        TableStatistics statistics = table.statistics();
        Double joint = statistics == null ? null : statistics.groups(inTable(group));
        if (joint == null) {
            return Draws.seen(independent, rows());
        }
        double least = 1;
        for (int column : group) {
            least = Math.max(least, groups(ImmutableBitSet.of(column)));
        }
        return Math.max(least, Math.min(independent, joint));
    }

    @Override
    protected boolean deriveUnique(ImmutableBitSet group) {
        return table.isKey(inTable(group));
    }

    private ImmutableBitSet inTable(ImmutableBitSet group) {
        return ImmutableBitSet.of(Lists.transform(group.asList(), columns::get));
    }

    @Override
    public Origin origin(int column) {
        return new Origin(table, columns.get(column));
    }

    @Override
    protected @Nullable Extent widestExtent(int column) {
        ColumnStatistics statistics = valueStatistics(column);
        return statistics == null ? null : Extent.of(statistics, origin(column).type());
    }

    @Override
    Selection selection() {
        return new Selection(table, List.of());
    }

    @Override
    protected long deriveFingerprint() {
        return table.fingerprint();
    }

    @Override
    protected long deriveFingerprint(int column) {
        return Fingerprints.of(fingerprint(), columns.get(column));
    }
}
