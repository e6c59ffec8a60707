package dev.tufa.jdbc;

import dev.tufa.engine.Rows;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Properties;
import java.util.TimeZone;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.AvaticaPreparedStatement;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaSpecificDatabaseMetaData;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.UnregisteredDriver;
import org.jspecify.annotations.Nullable;

/** Makes the JDBC objects. Avatica's own lose a failure's SQLSTATE, microseconds and cancellation. */
final class TufaFactory implements AvaticaFactory {
    private final AvaticaFactory stock;

    TufaFactory(AvaticaFactory stock) {
        this.stock = stock;
    }

    @Override
    public int getJdbcMajorVersion() {
        return 4;
    }

    @Override
    public int getJdbcMinorVersion() {
        return 2;
    }

    @Override
    public AvaticaConnection newConnection(
            UnregisteredDriver driver, AvaticaFactory factory, String url, Properties info) {
        return new TufaConnection(driver, factory, url, info);
    }

    @Override
    public AvaticaStatement newStatement(
            AvaticaConnection connection,
            Meta.@Nullable StatementHandle handle,
            int type,
            int concurrency,
            int holdability)
            throws SQLException {
        requireForwardOnly(type, concurrency);
        return new TufaStatement((TufaConnection) connection, handle, holdability);
    }

    @Override
    public AvaticaPreparedStatement newPreparedStatement(
            AvaticaConnection connection,
            Meta.StatementHandle handle,
            Meta.Signature signature,
            int type,
            int concurrency,
            int holdability)
            throws SQLException {
        requireForwardOnly(type, concurrency);
        return new TufaPreparedStatement((TufaConnection) connection, handle, signature, holdability);
    }

    private static void requireForwardOnly(int type, int concurrency) throws SQLException {
        if (type != ResultSet.TYPE_FORWARD_ONLY || concurrency != ResultSet.CONCUR_READ_ONLY) {
            throw Failures.unsupported("a scrollable or updatable result set");
        }
    }

    @Override
    public AvaticaResultSet newResultSet(
            AvaticaStatement statement,
            QueryState state,
            Meta.Signature signature,
            TimeZone timeZone,
            Meta.@Nullable Frame firstFrame)
            throws SQLException {
        if (firstFrame != null) {
            // Only a catalog listing comes as a frame.
            return stock.newResultSet(statement, state, signature, timeZone, firstFrame);
        }
        Rows rows = ((TufaConnection) statement.connection)
                .meta()
                .state(statement.handle)
                .takeRows();
        return new TufaResultSet(statement, state, signature, timeZone, rows);
    }

    @Override
    public AvaticaSpecificDatabaseMetaData newDatabaseMetaData(AvaticaConnection connection) {
        return Metadata.correct(stock.newDatabaseMetaData(connection));
    }

    @Override
    public ResultSetMetaData newResultSetMetaData(AvaticaStatement statement, Meta.Signature signature) {
        return Metadata.describe(statement, signature);
    }
}
