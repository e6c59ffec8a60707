package dev.tufa.jdbc;

import dev.tufa.engine.Rows;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.sql.SQLException;
import java.util.Calendar;
import java.util.List;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.util.ArrayImpl;
import org.apache.calcite.avatica.util.Cursor;

/** Avatica's cursor over a query's rows. */
final class BatchCursor implements Cursor {
    private final Rows rows;
    private long remaining;
    private boolean onRow;
    private boolean wasNull;

    /** A {@code maxRows} of zero means all rows. */
    BatchCursor(Rows rows, long maxRows) {
        this.rows = rows;
        remaining = maxRows == 0 ? Long.MAX_VALUE : maxRows;
    }

    @Override
    public List<Accessor> createAccessors(List<ColumnMetaData> columns, Calendar calendar, ArrayImpl.Factory arrays) {
        return columns.stream()
                .<Accessor>map(column -> new ColumnAccessor(this, rows, column.ordinal))
                .toList();
    }

    @Override
    public boolean next() throws SQLException {
        onRow = false;
        if (remaining == 0) {
            rows.close();
            return false;
        }
        remaining--;
        onRow = Failures.call(rows::next);
        return onRow;
    }

    /** Tells whether the current row is null in a column, and remembers that for {@link #wasNull}. */
    boolean readNull(int column) throws SQLException {
        if (!onRow) {
            throw Failures.toSql(new TufaException(
                    SqlState.INVALID_CURSOR_STATE, "the result set is not on a row; call next() first"));
        }
        wasNull = rows.isNull(column);
        return wasNull;
    }

    @Override
    public boolean wasNull() {
        return wasNull;
    }

    @Override
    public void close() {
        rows.close();
    }
}
