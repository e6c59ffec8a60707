package dev.tufa.metadata;

import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.table.ColumnFilter;
import dev.tufa.spi.table.Scanner;
import dev.tufa.spi.table.Split;
import dev.tufa.spi.table.TableSnapshot;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;

/** A table of BIGINT columns c0, c1, ..., each a function of the row's number; null stands for NULL. */
final class FormulaTable extends TableSnapshot {
    static final RelDataTypeFactory TYPES = new SqlTypeFactoryImpl(RelDataTypeSystem.DEFAULT);
    private static final int SPLIT_ROWS = 30_000;
    private static final AtomicLong IDENTITIES = new AtomicLong();

    final AtomicLong rowsRead = new AtomicLong();
    private final long identity;
    private final int rows;
    private final List<IntFunction<Number>> columns;

    FormulaTable(int rows, List<IntFunction<Number>> columns) {
        this(IDENTITIES.incrementAndGet(), rows, columns);
    }

    private FormulaTable(long identity, int rows, List<IntFunction<Number>> columns) {
        this.identity = identity;
        this.rows = rows;
        this.columns = columns;
    }

    /** A later snapshot of the same table. */
    FormulaTable grownTo(int newRows) {
        return new FormulaTable(identity, newRows, columns);
    }

    @Override
    public long identity() {
        return identity;
    }

    @Override
    public long version() {
        return rows;
    }

    @Override
    public RelDataType rowType() {
        RelDataTypeFactory.Builder row = TYPES.builder();
        for (int i = 0; i < columns.size(); i++) {
            row.add("c" + i, SqlTypeName.BIGINT).nullable(true);
        }
        return row.build();
    }

    @Override
    public long rowCount() {
        return rows;
    }

    @Override
    public List<Split> splits() {
        return IntStream.iterate(0, from -> from < rows, from -> from + SPLIT_ROWS)
                .mapToObj(from -> new Split(0, from, Math.min(rows, from + SPLIT_ROWS)))
                .toList();
    }

    @Override
    public Scanner scan(List<Integer> wanted, List<ColumnFilter> filters) {
        Batch batch = Batch.allocate(Collections.nCopies(wanted.size(), Layout.LONG), Batch.MAX_ROWS);
        return new Scanner() {
            private int next;
            private int end;

            @Override
            public void open(Split split) {
                next = split.from();
                end = split.to();
            }

            @Override
            public Batch next() {
                batch.reset();
                for (; next < end && batch.size < Batch.MAX_ROWS; next++, batch.size++) {
                    for (int i = 0; i < wanted.size(); i++) {
                        batch.columns[i].set(
                                batch.size, columns.get(wanted.get(i)).apply(next));
                    }
                }
                rowsRead.addAndGet(batch.size);
                return batch.size == 0 ? null : batch;
            }
        };
    }
}
