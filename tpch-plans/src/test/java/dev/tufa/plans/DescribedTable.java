package dev.tufa.plans;

import dev.tufa.execution.storage.TableDefinition;
import dev.tufa.spi.rex.BoxedValues;
import dev.tufa.spi.statistics.ColumnStatistics;
import dev.tufa.spi.statistics.TableStatistics;
import dev.tufa.spi.table.ColumnFacts;
import dev.tufa.spi.table.ColumnFilter;
import dev.tufa.spi.table.Scanner;
import dev.tufa.spi.table.Split;
import dev.tufa.spi.table.TableSnapshot;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/** A table with statistics in place of rows. It can be planned over as the real one would be, but not read. */
final class DescribedTable extends TableSnapshot {
    private final long identity;
    private final TableDefinition definition;
    private final TableStatistics statistics;
    private final TableStatistics extremes;

    /** @param extremes statistics that hold each column's least and greatest value */
    DescribedTable(long identity, TableDefinition definition, TableStatistics statistics, TableStatistics extremes) {
        this.identity = identity;
        this.definition = definition;
        this.statistics = statistics;
        this.extremes = extremes;
    }

    @Override
    public <C> C unwrap(Class<C> type) {
        return type == TableStatistics.class ? type.cast(statistics) : super.unwrap(type);
    }

    @Override
    public long identity() {
        return identity;
    }

    @Override
    public long version() {
        return 0;
    }

    @Override
    public long changedRows() {
        return 0;
    }

    @Override
    public RelDataType rowType() {
        return definition.rowType();
    }

    @Override
    public long rowCount() {
        return Math.round(statistics.rowCount());
    }

    @Override
    public List<ImmutableBitSet> keys() {
        return definition.keys().stream()
                .map(key -> ImmutableBitSet.of(key.columns()))
                .toList();
    }

    @Override
    public ColumnFacts facts(int column) {
        ColumnStatistics known = extremes.column(column);
        List<Object> values = new ArrayList<>();
        if (known != null) {
            values.addAll(known.histogram());
            values.addAll(known.frequent().values());
        }
        if (values.isEmpty()) {
            return ColumnFacts.UNKNOWN;
        }
        values.sort(BoxedValues.comparator(definition.type(column)));
        return new ColumnFacts(values.get(0), Util.last(values), known.nullShare() > 0, false);
    }

    @Override
    public List<Split> splits() {
        throw new UnsupportedOperationException("Planning must need no rows");
    }

    @Override
    public Scanner scan(List<Integer> columns, List<ColumnFilter> filters) {
        throw new UnsupportedOperationException("Planning must need no rows");
    }
}
