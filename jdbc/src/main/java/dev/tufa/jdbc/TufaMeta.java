package dev.tufa.jdbc;

import dev.tufa.engine.Checker;
import dev.tufa.engine.Connection;
import dev.tufa.engine.Database;
import dev.tufa.engine.Diagnosis;
import dev.tufa.engine.Prepared;
import dev.tufa.engine.Result;
import dev.tufa.engine.Rows;
import dev.tufa.execution.codegen.Frame;
import dev.tufa.spi.Cancellation;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/** Runs Avatica's statements and transactions on the engine. */
final class TufaMeta extends KeyMeta {
    private final Database database;
    private final Connection engine;
    private final Map<Integer, StatementState> statements = new ConcurrentHashMap<>();

    TufaMeta(AvaticaConnection connection, Database database) {
        super(connection);
        this.database = database;
        engine = database.connect();
        connProps.setAutoCommit(true).setReadOnly(false);
    }

    @Override
    Connection engine() {
        return engine;
    }

    StatementState state(StatementHandle handle) {
        StatementState state = statements.get(handle.id);
        if (state == null) {
            throw new TufaException(SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, "the statement is closed");
        }
        return state;
    }

    void cancel(StatementHandle handle) {
        StatementState state = statements.get(handle.id);
        if (state != null) {
            state.cancel();
        }
    }

    @Override
    public StatementHandle createStatement(ConnectionHandle connectionHandle) {
        return register(connectionHandle, null);
    }

    @Override
    public StatementHandle prepare(ConnectionHandle connectionHandle, String sql, long maxRowCount) {
        Prepared prepared = diagnosed(() -> sql, () -> engine.prepare(sql));
        Prepared.Description description = diagnosed(() -> sql, prepared::describe);
        StatementHandle handle = register(connectionHandle, prepared);
        handle.signature = JdbcTypes.signature(sql, description.columns(), description.parameterTypes());
        return handle;
    }

    private synchronized StatementHandle register(ConnectionHandle connectionHandle, @Nullable Prepared prepared) {
        StatementHandle handle = super.createStatement(connectionHandle);
        statements.put(handle.id, new StatementState(prepared));
        return handle;
    }

    @Override
    public ExecuteResult prepareAndExecute(
            StatementHandle handle, String sql, long maxRowCount, int maxRowsInFirstFrame, PrepareCallback callback) {
        return Failures.unchecked(() -> {
            callback.clear();
            List<String> keys = state(handle).keyColumns();
            MetaResultSet result = diagnosed(
                    () -> sql,
                    () -> keys == null
                            ? resultSet(handle, sql, engine.execute(sql, () -> start(handle)))
                            : run(handle, start(handle), engine.prepare(sql).returning(keys), List.of()));
            callback.assign(result.signature, null, result.updateCount);
            callback.execute();
            return new ExecuteResult(List.of(result));
        });
    }

    @Override
    public ExecuteResult execute(StatementHandle handle, List<TypedValue> parameters, int maxRowsInFirstFrame) {
        Prepared prepared = state(handle).prepared();
        return new ExecuteResult(
                List.of(diagnosed(prepared::sql, () -> run(handle, start(handle), prepared, values(parameters)))));
    }

    private <T> T diagnosed(Supplier<String> sql, Supplier<T> work) {
        try {
            return work.get();
        } catch (TufaException e) {
            throw Diagnosis.attach(e, Checker.explain(engine, sql.get(), e));
        }
    }

    private MetaResultSet run(
            StatementHandle handle, Cancellation cancellation, Prepared prepared, List<@Nullable Object> parameters) {
        return state(handle).keyColumns() != null && prepared.changesRows()
                ? MetaResultSet.count(
                        handle.connectionId, handle.id, runAll(handle, cancellation, prepared, List.of(parameters))[0])
                : resultSet(handle, "", prepared.execute(parameters, cancellation));
    }

    private long[] runAll(
            StatementHandle handle, Cancellation cancellation, Prepared prepared, List<List<@Nullable Object>> batch) {
        Prepared.BatchResult result = prepared.executeBatch(batch, cancellation);
        state(handle).setGeneratedKeys(result.returned());
        return result.counts();
    }

    @Override
    @SuppressWarnings("deprecation")
    public ExecuteResult prepareAndExecute(
            StatementHandle handle, String sql, long maxRowCount, PrepareCallback callback) {
        return prepareAndExecute(handle, sql, maxRowCount, -1, callback);
    }

    @Override
    @SuppressWarnings("deprecation")
    public ExecuteResult execute(StatementHandle handle, List<TypedValue> parameters, long maxRowCount) {
        return execute(handle, parameters, -1);
    }

    @Override
    public ExecuteBatchResult prepareAndExecuteBatch(StatementHandle handle, List<String> commands) {
        Cancellation cancellation = start(handle);
        return new ExecuteBatchResult(engine.atomically(() -> commands.stream()
                .mapToLong(sql -> engine.execute(sql, () -> cancellation).count())
                .toArray()));
    }

    @Override
    public ExecuteBatchResult executeBatch(StatementHandle handle, List<List<TypedValue>> batch) {
        List<List<@Nullable Object>> rows = batch.stream().map(TufaMeta::values).toList();
        return new ExecuteBatchResult(
                runAll(handle, start(handle), state(handle).prepared(), rows));
    }

    private Cancellation start(StatementHandle handle) {
        StatementState state = state(handle);
        return state.start(engine.cancellation(Duration.ofSeconds(state.timeoutSeconds())));
    }

    private MetaResultSet resultSet(StatementHandle handle, String sql, Result result) {
        state(handle).setWarnings(result.warnings());
        if (result instanceof Rows rows) {
            state(handle).hold(rows);
            Signature signature = state(handle).signature(sql, rows.columns());
            return MetaResultSet.create(handle.connectionId, handle.id, false, signature, null);
        }
        return MetaResultSet.count(handle.connectionId, handle.id, result.count());
    }

    private static List<@Nullable Object> values(List<TypedValue> parameters) {
        List<@Nullable Object> values = new ArrayList<>(parameters.size());
        for (TypedValue parameter : parameters) {
            if (parameter == null) {
                throw new TufaException(
                        SqlState.INVALID_PARAMETER_VALUE, "no value was set for parameter " + (values.size() + 1));
            }
            values.add(parameter.value);
        }
        return values;
    }

    /** Frames serve remote connections; here a result set reads the engine's batches itself. */
    @Override
    public Frame fetch(StatementHandle handle, long offset, int fetchMaxRowCount) {
        return Frame.EMPTY;
    }

    @Override
    public boolean syncResults(StatementHandle handle, QueryState state, long offset) {
        return false;
    }

    @Override
    public void closeStatement(StatementHandle handle) {
        statements.remove(handle.id);
    }

    @Override
    public void commit(ConnectionHandle handle) {
        engine.commit();
    }

    @Override
    public void rollback(ConnectionHandle handle) {
        engine.rollback();
    }

    @Override
    public void closeConnection(ConnectionHandle handle) {
        try {
            engine.close();
        } finally {
            OpenDatabases.release(database);
        }
    }
}
