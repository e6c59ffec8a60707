package dev.tufa.planner;

import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.table.ColumnFacts;
import dev.tufa.spi.table.ColumnFilter;
import dev.tufa.spi.table.Scanner;
import dev.tufa.spi.table.Split;
import dev.tufa.spi.table.TableSnapshot;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;

/** A snapshot whose row i is (i, i % 100). */
final class Events extends TableSnapshot {
    private static final RelDataType ROW = new JavaTypeFactoryImpl()
            .builder()
            .add("id", SqlTypeName.INTEGER)
            .add("kind", SqlTypeName.INTEGER)
            .build();

    private final long identity;
    private final int rows;

    Events(long identity, int rows) {
        this.identity = identity;
        this.rows = rows;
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
    public long changedRows() {
        return rows;
    }

    @Override
    public RelDataType rowType() {
        return ROW;
    }

    @Override
    public long rowCount() {
        return rows;
    }

    @Override
    public ColumnFacts facts(int column) {
        return new ColumnFacts(0L, column == 0 ? rows - 1L : 99L, false, false);
    }

    @Override
    public List<Split> splits() {
        return List.of(new Split(0, 0, rows));
    }

    @Override
    public Scanner scan(List<Integer> columns, List<ColumnFilter> filters) {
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
                Batch batch = Batch.allocate(Collections.nCopies(columns.size(), Layout.LONG), Batch.MAX_ROWS);
                for (; next < end && batch.size < Batch.MAX_ROWS; next++, batch.size++) {
                    for (int i = 0; i < columns.size(); i++) {
                        batch.columns[i].longs[batch.size] = columns.get(i) == 0 ? next : next % 100;
                    }
                }
                return batch.size == 0 ? null : batch;
            }
        };
    }
}
