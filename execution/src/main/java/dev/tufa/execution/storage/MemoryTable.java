package dev.tufa.execution.storage;

import com.google.common.base.Suppliers;
import dev.tufa.execution.memory.MemoryAccountant;
import dev.tufa.execution.segment.DictionaryColumn;
import dev.tufa.execution.segment.Segment;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.table.ColumnFacts;
import dev.tufa.spi.table.ColumnFilter;
import dev.tufa.spi.table.Scanner;
import dev.tufa.spi.table.Split;
import dev.tufa.spi.table.TableSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.util.ImmutableBitSet;

/** A snapshot of a table held in memory. A change makes a new snapshot, which shares this one's segments. */
public final class MemoryTable extends TableSnapshot {

    private final long identity;
    private final long version = newSerialNumber();
    private final long changedRows;
    private final SegmentEncoder encoder;
    private final SegmentList data;
    private final List<KeyGuard> guards;
    private final AtomicReferenceArray<ColumnFacts> facts;
    private final Supplier<List<Split>> splits = Suppliers.memoize(this::listSplits);

    private MemoryTable(
            long identity, long changedRows, SegmentEncoder encoder, SegmentList data, List<KeyGuard> guards) {
        this.identity = identity;
        this.changedRows = changedRows;
        this.encoder = encoder;
        this.data = data;
        this.guards = guards;
        facts = new AtomicReferenceArray<>(data.layouts().size());
    }

    /** A new table, whose data is reserved from {@code memory} for as long as any snapshot holds it. */
    public static MemoryTable empty(TableDefinition definition, MemoryAccountant memory) {
        return empty(newSerialNumber(), 0, definition, memory);
    }

    private static MemoryTable empty(
            long identity, long changedRows, TableDefinition definition, MemoryAccountant memory) {
        return new MemoryTable(
                identity,
                changedRows,
                new SegmentEncoder(definition, memory),
                new SegmentList(Batch.layouts(definition.rowType()), List.of()),
                definition.keys().stream()
                        .map(key -> KeyGuard.empty(definition, key, memory))
                        .toList());
    }

    /** The same table with no rows. */
    public MemoryTable truncate() {
        return empty(identity, changedRows + rowCount(), definition(), encoder.memory());
    }

    /** Starts adding rows. Nothing changes in this snapshot, whatever becomes of the writer. */
    public TableWriter writer() {
        return new TableWriter(this, encoder);
    }

    /** The snapshot with more rows at its end. */
    MemoryTable append(List<Segment> added) {
        List<Segment> segments = new ArrayList<>(data.segments());
        for (Segment segment : added) {
            encoder.appendMerging(segments, segment, data.layouts());
        }
        SegmentList grown = new SegmentList(data.layouts(), segments);
        List<KeyGuard> checked = new ArrayList<>();
        for (KeyGuard guard : guards) {
            checked.add(guard.admit(grown, rowCount()));
        }
        return new MemoryTable(identity, changedRows + grown.rows() - rowCount(), encoder, grown, checked);
    }

    /** Shows all the rows, in order, on the calling thread. */
    public void forEachBatch(Consumer<Batch> sink) {
        data.forEachBatch(sink);
    }

    public TableDefinition definition() {
        return encoder.definition();
    }

    @Override
    public long identity() {
        return identity;
    }

    @Override
    public long version() {
        return version;
    }

    @Override
    public long changedRows() {
        return changedRows;
    }

    @Override
    public RelDataType rowType() {
        return definition().rowType();
    }

    @Override
    public long rowCount() {
        return data.rows();
    }

    @Override
    public List<ImmutableBitSet> keys() {
        return encoder.notNullKeys();
    }

    @Override
    public ColumnFacts facts(int column) {
        return facts.updateAndGet(column, known -> known != null ? known : SegmentFacts.of(data.segments(), column));
    }

    @Override
    public boolean hasFewValues(int column) {
        long coded = 0;
        for (Segment segment : data.segments()) {
            coded += segment.column(column) instanceof DictionaryColumn ? segment.rows() : 0;
        }
        return coded > 0 && coded >= rowCount() * 0.99;
    }

    @Override
    public List<Split> splits() {
        return splits.get();
    }

    private List<Split> listSplits() {
        List<Split> all = new ArrayList<>();
        for (Segment segment : data.segments()) {
            all.add(new Split(all.size(), 0, segment.rows()));
        }
        return List.copyOf(all);
    }

    @Override
    public Scanner scan(List<Integer> columns, List<ColumnFilter> filters) {
        return data.scan(columns, filters);
    }
}
