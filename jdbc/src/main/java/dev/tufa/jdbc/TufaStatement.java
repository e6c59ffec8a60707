package dev.tufa.jdbc;

import dev.tufa.engine.Result;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** A plain statement. */
final class TufaStatement extends AvaticaStatement implements PlanningTime {
    private final TufaMeta meta;

    TufaStatement(TufaConnection connection, Meta.@Nullable StatementHandle handle, int holdability) {
        super(connection, handle, ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY, holdability);
        meta = connection.meta();
    }

    @Override
    protected void executeInternal(String sql) throws SQLException {
        Failures.run(() -> super.executeInternal(sql));
    }

    @Override
    public ResultSet executeQuery(String sql) throws SQLException {
        if (!execute(sql)) {
            throw Failures.noRows();
        }
        return getResultSet();
    }

    @Override
    public long executeLargeUpdate(String sql) throws SQLException {
        if (execute(sql)) {
            getMoreResults();
            throw Failures.toSql(Result.unexpectedRows());
        }
        return updateCount;
    }

    @Override
    public long[] executeLargeBatch() throws SQLException {
        return Failures.batch(super::executeLargeBatch);
    }

    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // It must not wait for the run that it stops.
    public void cancel() throws SQLException {
        checkOpen();
        meta.cancel(handle);
    }

    @Override
    public double planningMillis() {
        return meta.state(handle).planningMillis();
    }
}
