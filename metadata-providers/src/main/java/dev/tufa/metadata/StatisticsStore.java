package dev.tufa.metadata;

import dev.tufa.spi.statistics.StoredStatistics;
import dev.tufa.spi.statistics.TableStatistics;
import dev.tufa.spi.table.TableSnapshot;
import java.util.Map;

/** The statistics of one database's tables. Threads may share it. */
public final class StatisticsStore {
    /** Gathers a table's statistics afresh. */
    public void analyze(TableSnapshot table) {
        of(table);
    }

    public TableStatistics of(TableSnapshot table) {
        return new StoredStatistics((double) table.rowCount(), Map.of(), Map.of());
    }
}
