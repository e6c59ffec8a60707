package dev.tufa.server.postgres;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Longs;
import dev.tufa.engine.Column;
import dev.tufa.engine.Connection;
import dev.tufa.engine.Errors;
import dev.tufa.engine.Prepared;
import dev.tufa.engine.Rows;
import dev.tufa.engine.TransactionState;
import dev.tufa.server.Activity;
import dev.tufa.server.Running;
import dev.tufa.spi.Cancellation;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers one client's messages, in order and on one thread at a time. It throws only what ends the connection. */
final class Conversation implements AutoCloseable {
    private final Connection connection;
    private final Activity activity;
    private final Map<String, String> startParameters;
    private final Inbox inbox;
    private final Outbox outbox;
    private final Reply out;
    private final ClientSettings settings;
    private final CopyStreams copies;
    private final ScriptPieces pieces = new ScriptPieces();
    private final Names names = new Names();
    private final Running running = new Running();

    /** The text in which a failure would have its place. */
    private String sql = "";

    /** After an error in the extended protocol, everything up to Sync is ignored. */
    private boolean skipping;

    /** Whether anything but reads by key has happened since the last ReadyForQuery. */
    private boolean eventful = true;

    Conversation(
            Connection connection, Activity activity, Map<String, String> startParameters, Inbox inbox, Outbox outbox) {
        this.connection = connection;
        this.activity = activity;
        this.startParameters = startParameters;
        this.inbox = inbox;
        this.outbox = outbox;
        out = outbox.reply;
        settings = new ClientSettings(connection);
        copies = new CopyStreams(inbox, outbox, running::current);
        connection.setCopyClient(copies);
    }

    /** The first message to handle. */
    static Message greeting(long key) {
        return new Message(Message.STARTUP, Longs.toByteArray(key));
    }

    static List<Prepared> statements(String sql, Connection connection) {
        return Names.isOwnCommand(sql) ? List.of() : ImmutableList.copyOf(connection.statements(sql));
    }

    /** Whether handling a message can neither wait nor take long. */
    boolean isQuick(Message message) {
        return !skipping && (message.type == 'S' ? !eventful : names.concernsPointRead(message.again()));
    }

    void handle(Message message) {
        switch (message.type) {
            case Message.STARTUP -> greet(message.int64());
            case 'S' -> {
                skipping = false;
                ready();
            }
            case 'Q', 'F', 'P', 'B', 'D', 'E', 'C', 'H' -> attempt(message);
            // What is left of a COPY that failed.
            case 'd', 'c', 'f' -> {}
            default -> throw Message.violation("invalid frontend message type " + (int) message.type);
        }
    }

    private void greet(long key) {
        settings.apply(startParameters);
        settings.reportChanges(out);
        out.begin('K').int64(key).end();
        ready();
    }

    private void attempt(Message message) {
        if (skipping) {
            return;
        }
        boolean simple = message.type == 'Q' || message.type == 'F';
        try {
            switch (message.type) {
                case 'Q' -> query(message);
                case 'P' -> parse(message);
                case 'B' -> bind(message);
                case 'D' -> describe(message);
                case 'E' -> execute(message);
                case 'C' -> {
                    names.close(message);
                    out.empty('3');
                }
                case 'H' -> outbox.flush();
                default ->
                    throw new TufaException(
                            SqlState.FEATURE_NOT_SUPPORTED, "function calls by number are not supported");
            }
        } catch (RuntimeException | Error failure) {
            fail(failure);
            skipping = !simple;
            outbox.flush();
        }
        if (simple) {
            ready();
        } else {
            outbox.pace(new Cancellation());
        }
    }

    private void fail(Throwable failure) {
        eventful = true;
        copies.finish(false);
        names.closePortals();
        connection.fail();
        out.error(Errors.explain(failure), sql);
    }

    private void ready() {
        try {
            connection.commitImplicit();
        } catch (TufaException failure) {
            fail(failure);
        }
        TransactionState state = connection.state();
        if (state == TransactionState.INTERNAL_ERROR) {
            throw new TufaException(
                    SqlState.INTERNAL_ERROR, "terminating connection: the outcome of a commit is unknown");
        } else if (state == TransactionState.NONE) {
            names.closePortals();
        }
        if (eventful) {
            settings.reportChanges(out);
        }
        eventful = names.hasPortals();
        out.begin('Z').int8(state.status()).end();
        outbox.flush();
    }

    private void query(Message message) {
        eventful = true;
        sql = message.string();
        message.end();
        names.forgetUnnamed();
        sql = pieces.wants(sql) ? pieces.add(sql) : sql;
        List<Prepared> statements = cancellable(() -> statements(sql, connection));
        if (statements.isEmpty()) {
            runOwnCommand();
        }
        for (int i = 0; i < statements.size(); i++) {
            Prepared prepared = statements.get(i);
            if (statements.size() > 1) {
                connection.beginImplicit();
            }
            Parsed parsed =
                    new Parsed(sql, prepared, List.of(), List.of(), new Prepared.Description(List.of(), List.of()));
            try (Portal portal = new Portal(parsed, List.of(), Formats.TEXT)) {
                if (portal.start(prepared, newRun(), activity, out) instanceof Rows rows) {
                    RowWriter.describe(rows.columns(), Formats.TEXT, out);
                }
                String tag = portal.fetch(prepared, 0, running.current(), outbox);
                for (Rows more = portal.advance(); more != null; more = portal.advance()) {
                    out.begin('C').string(String.valueOf(tag)).end();
                    RowWriter.describe(more.columns(), Formats.TEXT, out);
                    tag = portal.fetch(prepared, 0, running.current(), outbox);
                }
                // The last tag tells the client that all is committed.
                if (i == statements.size() - 1) {
                    connection.commitImplicit();
                }
                complete(tag);
            }
        }
    }

    private void runOwnCommand() {
        if (Names.isOwnCommand(sql)) {
            complete(names.runOwnCommand(sql, connection));
        } else {
            out.empty('I');
        }
    }

    private void parse(Message message) {
        String name = message.string();
        Message text = message.again();
        text.string();
        sql = text.string();
        names.define(name, () -> cancellable(() -> Parsed.read(message, connection, pieces)));
        out.empty('1');
    }

    private void bind(Message message) {
        String name = message.string();
        Parsed source = names.statement(message.string());
        sql = source.sql();
        List<@Nullable Object> arguments = source.arguments(message, connection.zone());
        Formats formats = Formats.read(message);
        message.end();
        source = source.joining(pieces, connection);
        sql = source.sql();
        formats.checkCount(source.columns().size(), "result columns");
        names.open(name, new Portal(source, arguments, formats));
        out.empty('2');
    }

    private void describe(Message message) {
        boolean ofPortal = Names.namesPortal(message);
        String name = message.string();
        message.end();
        Parsed source = ofPortal ? names.portal(name).source : names.statement(name);
        if (!ofPortal) {
            out.begin('t').int16(source.oids().size());
            source.oids().forEach(out::int32);
            out.end();
        }
        List<Column> columns = source.columns();
        if (columns.isEmpty()) {
            out.empty('n');
        } else {
            RowWriter.describe(columns, ofPortal ? names.portal(name).formats : Formats.TEXT, out);
        }
    }

    private void execute(Message message) {
        Portal portal = names.portal(message.string());
        int limit = message.int32();
        message.end();
        sql = portal.source.sql();
        Prepared prepared = portal.source.prepared();
        eventful |= prepared == null || !prepared.isPointRead();
        if (prepared == null) {
            runOwnCommand();
            return;
        }
        Cancellation earlier = portal.cancellation();
        if (earlier == null) {
            // Statements up to a Sync commit together. One that stands alone does better without a transaction.
            if (!inbox.nextIs(next -> next.type == 'S')) {
                eventful = true;
                connection.beginImplicit();
            }
            portal.start(prepared, newRun(), activity, out);
            portal.checkColumns();
            portal.warnOfOtherResults(out);
        } else {
            running.watch(earlier);
        }
        complete(portal.fetch(prepared, limit, running.current(), outbox));
    }

    private void complete(@Nullable String tag) {
        copies.finish(true);
        if (tag == null) {
            out.empty('s');
        } else {
            out.begin('C').string(tag).end();
        }
        // A cancel that comes late must not hit a portal that is merely open.
        running.watch(new Cancellation());
    }

    /** A long text takes long enough to read for a cancel to come meanwhile. */
    private <T> T cancellable(Supplier<T> reading) {
        Cancellation cancellation = running.watch(new Cancellation());
        T read = reading.get();
        cancellation.check();
        return read;
    }

    private Cancellation newRun() {
        return running.watch(connection.cancellation(Duration.ZERO));
    }

    /** Any thread may call this, and the next two. */
    void cancel() {
        running.cancel();
    }

    void abandon() {
        running.abandon();
    }

    boolean awaitsCopyData() {
        return copies.isWaiting();
    }

    @Override
    public void close() {
        names.closePortals();
        connection.close();
    }
}
