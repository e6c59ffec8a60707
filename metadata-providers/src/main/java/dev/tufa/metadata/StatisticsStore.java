package dev.tufa.metadata;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.tufa.metadata.gather.Gathered;
import dev.tufa.spi.Cancellation;
import dev.tufa.spi.statistics.TableStatistics;
import dev.tufa.spi.table.TableSnapshot;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The statistics of one database's tables. They are gathered on first use, a column at a time, and afresh once a tenth
 * of a table has changed. Threads may share a store.
 */
public final class StatisticsStore {
    private static final double STALE_SHARE = 0.1;
    private static final int MAX_TABLES = 4096;

    /** Statistics, gathered or adopted, and the state of their table when they began. */
    private record Entry(
            long stamp,
            long changedRows,
            long rowCount,
            Gathered gathered,
            @Nullable TableStatistics adopted) {
        boolean fits(TableSnapshot table) {
            long changed = Math.max(Math.abs(table.changedRows() - changedRows), Math.abs(table.rowCount() - rowCount));
            return changed <= STALE_SHARE * (adopted == null ? (double) rowCount : adopted.rowCount());
        }
    }

    private final AtomicLong stamps = new AtomicLong();

    /** What can be gathered again gives way when memory is short. */
    private final Cache<Long, Entry> gathered =
            CacheBuilder.newBuilder().maximumSize(MAX_TABLES).softValues().build();

    private final Map<Long, Entry> adopted = new ConcurrentHashMap<>();

    public TableStatistics of(TableSnapshot table) {
        return of(table, new Cancellation());
    }

    /** A table's statistics; whatever has to be gathered for them stops when the statement is cancelled. */
    public TableStatistics of(TableSnapshot table, Cancellation cancellation) {
        Entry entry = entry(table);
        return entry.adopted() == null ? entry.gathered().over(table, cancellation) : entry.adopted();
    }

    /** A number that changes when a table's statistics are replaced, but not when more of them are gathered. */
    public long stamp(TableSnapshot table) {
        return entry(table).stamp();
    }

    public void analyze(TableSnapshot table) {
        analyze(table, new Cancellation());
    }

    /** Gathers the statistics of all a table's columns afresh. */
    public void analyze(TableSnapshot table, Cancellation cancellation) {
        forget(table.identity());
        TableStatistics statistics = of(table, cancellation);
        IntStream.range(0, table.rowType().getFieldCount()).parallel().forEach(statistics::column);
    }

    /** Plans a table by other statistics than its own, until it is analyzed or has changed much. */
    public void adopt(TableSnapshot table, TableStatistics statistics) {
        adopted.put(table.identity(), newEntry(table, statistics));
    }

    /** Drops all that is known about the table with this identity. */
    public void forget(long identity) {
        adopted.remove(identity);
        gathered.invalidate(identity);
    }

    private Entry entry(TableSnapshot table) {
        Entry entry = adopted.computeIfPresent(table.identity(), (identity, old) -> old.fits(table) ? old : null);
        entry = entry == null ? gathered.getIfPresent(table.identity()) : entry;
        if (entry == null || !entry.fits(table)) {
            entry = newEntry(table, null);
            gathered.put(table.identity(), entry);
        }
        return entry;
    }

    private Entry newEntry(TableSnapshot table, @Nullable TableStatistics given) {
        return new Entry(stamps.incrementAndGet(), table.changedRows(), table.rowCount(), new Gathered(), given);
    }
}
