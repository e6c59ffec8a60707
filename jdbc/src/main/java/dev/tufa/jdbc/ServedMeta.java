package dev.tufa.jdbc;

import dev.tufa.engine.Column;
import dev.tufa.engine.Connection;
import java.util.List;
import java.util.Map;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.rel.type.RelDataType;

/** The driver's catalog listings and column descriptions, for a server whose JDBC objects are at the client. */
public abstract class ServedMeta extends KeyMeta {
    protected final String id;
    protected final Connection engine;

    /** A listing is sent whole, so its statement is only a number, and a negative one. */
    private int lastListing;

    @SuppressWarnings("NullAway") // Avatica uses its connection only in what is overridden here.
    protected ServedMeta(String id, Connection engine) {
        super(null);
        this.id = id;
        this.engine = engine;
        connProps.setAutoCommit(true).setReadOnly(false);
    }

    @Override
    Connection engine() {
        return engine;
    }

    protected static Signature signature(List<Column> columns, List<RelDataType> parameters) {
        return JdbcTypes.signature("", columns, parameters);
    }

    protected static int typeId(RelDataType type) {
        return JdbcTypes.id(type);
    }

    @Override
    protected MetaResultSet createResultSet(
            Map<String, Object> internal, List<ColumnMetaData> columns, CursorFactory cursors, Frame rows) {
        Signature signature = new Signature(columns, "", List.of(), internal, cursors, StatementType.SELECT);
        return MetaResultSet.create(id, --lastListing, true, signature, rows);
    }

    @Override
    public ConnectionProperties connectionSync(ConnectionHandle handle, ConnectionProperties changes) {
        super.connectionSync(handle, changes);
        return connProps.setDirty(false);
    }
}
