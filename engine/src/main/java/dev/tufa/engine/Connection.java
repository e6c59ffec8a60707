package dev.tufa.engine;

import com.google.common.collect.Iterables;
import dev.tufa.execution.storage.MemoryTable;
import dev.tufa.functions.jvm.JavaAccess;
import dev.tufa.spi.Cancellation;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.sql.Script;
import dev.tufa.sql.SqlText;
import dev.tufa.sql.script.Program;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One user's settings and transaction on a {@link Database}. Every method fails with a {@code TufaException}. */
public final class Connection implements AutoCloseable {
    final Database database;
    final Transactions transactions;
    final Caches caches = new Caches(this);

    /** The value that each sequence last gave this connection. */
    final Map<EntryId, Long> lastValues = new ConcurrentHashMap<>();

    private final Queue<Warning> warnings = new ConcurrentLinkedQueue<>();

    /** Sees each table or view that a statement reads, and may put another in its place. */
    BiFunction<EntryId, dev.tufa.sql.Catalog.Relation, dev.tufa.sql.Catalog.Relation> reading =
            (id, relation) -> relation;

    volatile JavaAccess javaAccess;
    volatile @Nullable CopyClient copyClient;

    Connection(Database database) {
        this.database = database;
        javaAccess = database.javaAccess;
        transactions = new Transactions(database);
    }

    /** Whether text typed so far ends a statement. */
    public static boolean isComplete(String text) {
        return Script.isComplete(text);
    }

    /** The statements of a script. Each is parsed when it is reached, so a mistake does not stop those before it. */
    public Iterable<Prepared> statements(String script) {
        return Iterables.transform(Script.split(script), text -> new Prepared(this, text));
    }

    /** Parses one statement. */
    public Prepared prepare(String sql) {
        List<SqlText> statements = Script.split(sql);
        if (statements.size() != 1) {
            throw new TufaException(
                    SqlState.SYNTAX_ERROR, "a prepared statement holds one statement, not " + statements.size());
        }
        return new Prepared(this, statements.get(0));
    }

    /** Parses a whole text as one script, as if it stood between BEGIN SCRIPT and END SCRIPT. */
    public Prepared script(String text) {
        return new Prepared(
                this, SqlText.of(text), whole -> Program.parse(whole).checked());
    }

    public Result execute(String script) {
        return execute(script, () -> cancellation(Duration.ZERO));
    }

    /**
     * Runs the statements in turn until one fails, and returns the last one's result with the warnings of all.
     *
     * @param cancellations gives one for each statement, as each has its own time limit
     */
    public Result execute(String script, Supplier<Cancellation> cancellations) {
        Result result = Result.DONE;
        // Taken at once, as even splitting a long text gives time for a cancel to come.
        Cancellation first = cancellations.get();
        Cancellation previous = null;
        for (SqlText text : Script.split(script)) {
            if (result instanceof Rows rows) {
                rows.drain();
            }
            warnings.addAll(result.warnings());
            Cancellation current = previous == null ? first : cancellations.get();
            // A statement too short to notice a cancel must not swallow it.
            if (previous != null && !previous.timedOut()) {
                previous.check();
            }
            previous = current;
            result = new Prepared(this, text).execute(List.of(), current);
        }
        return result;
    }

    /** Adds a warning to the result of the statement that is running. Any thread may call this. */
    void warn(SqlState state, String message) {
        warnings.add(new Warning(state, message));
    }

    /** Adds the warnings that compiling gave. */
    void warn(List<TufaException> found) {
        for (TufaException warning : found) {
            warnings.add(new Warning(warning.state(), warning.reason(), warning.place()));
        }
    }

    List<Warning> takeWarnings() {
        List<Warning> taken = List.copyOf(new LinkedHashSet<>(warnings));
        warnings.clear();
        return taken;
    }

    Result withWarnings(Result result) {
        if (warnings.isEmpty()) {
            return result;
        } else if (result instanceof Rows rows) {
            rows.setWarnings(takeWarnings());
            return rows;
        }
        return new Result.Count(result.count(), takeWarnings());
    }

    /** A cancellation that times out after {@code timeout} or {@code statement_timeout}, whichever is set and sooner. */
    public Cancellation cancellation(Duration timeout) {
        Duration setting = transactions.settings().get(Setting.STATEMENT_TIMEOUT);
        return new Cancellation(
                setting.isZero() || (!timeout.isZero() && timeout.compareTo(setting) < 0) ? timeout : setting);
    }

    /** The tables and views as this connection sees them now. */
    public Catalog catalog() {
        return transactions.catalog();
    }

    /** Fills a table from a source that writes it directly, such as a data generator. Only keys and NOT NULL are checked. */
    public void load(String table, UnaryOperator<MemoryTable> loader) {
        transactions.enter();
        transactions.change(catalog -> {
            Relation.Table target = catalog.table(table);
            return catalog.refill(target, loader.apply(target.data()));
        });
    }

    /**
     * Lets this connection's SQL call more Java, from now on. No statement can do that.
     *
     * @param loader finds the classes, and Tufa's own
     * @param names each a class, {@code Class#method}, or {@code package.*}
     */
    public void allowJava(ClassLoader loader, List<String> names) {
        javaAccess = new JavaAccess(loader, names);
    }

    public void setCopyClient(CopyClient client) {
        copyClient = client;
    }

    /** Does what SET does. */
    public void set(String name, String value) {
        Setting<?> setting = Setting.named(name, TufaException::new);
        database.policy.checkSetting(setting.name(), value);
        transactions.changeSettings(settings -> settings.with(setting, value), false);
    }

    /** A setting's value, as SHOW gives it. */
    public String show(String name) {
        return transactions.settings().show(Setting.named(name, TufaException::new));
    }

    public ZoneId zone() {
        return transactions.settings().get(Setting.TIMEZONE);
    }

    public int threads() {
        return transactions.settings().get(Setting.THREADS);
    }

    /** Runs the work so that all of its changes happen or none does. */
    public <T> T atomically(Supplier<T> work) {
        return transactions.atomically(work);
    }

    /** When off, any statement begins a transaction. Turning it on commits the open one. */
    public void setAutoCommit(boolean on) {
        boolean turnedOn = on && !transactions.autoCommit();
        transactions.setAutoCommit(on);
        if (turnedOn) {
            commit();
        }
    }

    public void setReadOnly(boolean on) {
        transactions.setReadOnly(on);
    }

    /** Unlike COMMIT, whose caller saw the failure just before, this does not roll a failed transaction back quietly. */
    public void commit() {
        if (!transactions.commit()) {
            throw new TufaException(
                    SqlState.IN_FAILED_SQL_TRANSACTION, "a statement failed, so the transaction was rolled back");
        }
    }

    public void rollback() {
        transactions.rollback();
    }

    public TransactionState state() {
        return transactions.state();
    }

    /**
     * Unless a transaction is open, makes the coming statements commit together at {@link #commitImplicit}. A statement
     * that stands alone is better off without this: it then waits for other writers and never conflicts with them.
     */
    public void beginImplicit() {
        transactions.beginImplicit();
    }

    /** Does nothing unless the state is {@link TransactionState#IMPLICIT}. */
    public void commitImplicit() {
        transactions.commitImplicit();
    }

    /** Fails the transaction as a failed statement would, for an error that arose outside the engine. */
    public void fail() {
        transactions.fail();
    }

    /** Rolls back, and drops the temporary tables. It waits for a write that is running, so cancel that first. */
    @Override
    public void close() {
        transactions.close();
        dropTemporaryTables();
    }

    /** Leaves the connection as a new one is. */
    public void reset() {
        if (state() != TransactionState.NONE) {
            throw new TufaException(
                    SqlState.ACTIVE_SQL_TRANSACTION, "a connection cannot be reset inside a transaction");
        }
        transactions.changeSettings(settings -> Settings.INITIAL, false);
        lastValues.clear();
        dropTemporaryTables();
    }

    private void dropTemporaryTables() {
        caches.clear();
        String schema = transactions.temporarySchema;
        if (!database.catalog().idsIn(schema).isEmpty()) {
            database.change(catalog -> Drops.remove(catalog, catalog.idsIn(schema), true));
        }
    }
}
