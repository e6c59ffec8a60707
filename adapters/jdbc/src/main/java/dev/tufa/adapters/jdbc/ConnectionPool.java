package dev.tufa.adapters.jdbc;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Keeps a source's connections for a few seconds between statements, so that an idle Tufa holds none. */
final class ConnectionPool {
    static final ScheduledThreadPoolExecutor TIMER = new ScheduledThreadPoolExecutor(
            1,
            new ThreadFactoryBuilder()
                    .setNameFormat("tufa-sources")
                    .setDaemon(true)
                    .build());

    private static final int IDLE_SECONDS = 10;
    private static final int CHECK_SECONDS = 2;

    static {
        TIMER.setRemoveOnCancelPolicy(true);
    }

    /** The time tells a connection's spells in the pool apart, so that the timer of one cannot end the next. */
    private record Idle(Connection connection, long sinceNanos) {}

    private final Supplier<Connection> connect;
    private final Deque<Idle> idle = new ConcurrentLinkedDeque<>();

    ConnectionPool(Supplier<Connection> connect) {
        this.connect = connect;
    }

    Connection take() {
        for (Idle next = idle.poll(); next != null; next = idle.poll()) {
            if (isAlive(next.connection)) {
                return next.connection;
            }
            discard(next.connection);
        }
        return connect.get();
    }

    private static boolean isAlive(Connection connection) {
        try {
            return connection.isValid(CHECK_SECONDS);
        } catch (SQLException e) {
            return false;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task cannot fail.
    void giveBack(Connection connection) {
        Idle entry = new Idle(connection, System.nanoTime());
        idle.push(entry);
        TIMER.schedule(
                () -> {
                    if (idle.remove(entry)) {
                        discard(connection);
                    }
                },
                IDLE_SECONDS,
                TimeUnit.SECONDS);
    }

    void clear() {
        for (Idle next = idle.poll(); next != null; next = idle.poll()) {
            discard(next.connection);
        }
    }

    static void discard(Connection connection) {
        try {
            connection.close();
        } catch (SQLException e) {
            // Nothing was written through it, so nothing is lost.
        }
    }
}
