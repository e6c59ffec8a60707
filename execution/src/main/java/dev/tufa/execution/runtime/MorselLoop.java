package dev.tufa.execution.runtime;

import com.google.common.base.Throwables;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.util.BitSet;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Hands numbered morsels to the calling thread and its helpers. If several fail, the earliest failure is the one
 * thrown, as it would be on one thread.
 */
final class MorselLoop {
    private final int count;
    private final BitSet finished = new BitSet();
    private int next;
    private int running;
    private volatile int firstUnfinished;
    private int failedMorsel = Integer.MAX_VALUE;
    private @Nullable Throwable failure;

    MorselLoop(int count) {
        this.count = count;
    }

    /** Takes morsels until none is left to start. */
    void work(IntConsumer task) {
        for (int morsel = claim(); morsel >= 0; morsel = claim()) {
            Throwable thrown = null;
            try {
                task.accept(morsel);
            } catch (Throwable e) {
                thrown = e;
            }
            finish(morsel, thrown);
        }
    }

    /** Waits for the morsels that helpers have started; a helper that starts later finds none left. */
    synchronized void join() {
        boolean interrupted = false;
        while (running > 0) {
            interrupted |= !await();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (failure != null) {
            Throwables.throwIfUnchecked(failure);
            throw new IllegalStateException(failure);
        }
    }

    boolean isTurnOf(int morsel) {
        return firstUnfinished >= morsel;
    }

    synchronized void awaitTurn(int morsel) {
        while (!isTurnOf(morsel)) {
            if (failedMorsel < morsel) {
                throw new Stop();
            }
            if (!await()) {
                throw new TufaException(SqlState.QUERY_CANCELED, "canceling statement due to an interrupt");
            }
        }
    }

    private synchronized int claim() {
        if (next == count || failure != null) {
            return -1;
        }
        running++;
        return next++;
    }

    private synchronized void finish(int morsel, @Nullable Throwable thrown) {
        running--;
        if (thrown == null) {
            finished.set(morsel);
            firstUnfinished = finished.nextClearBit(firstUnfinished);
        } else if (morsel < failedMorsel) {
            failedMorsel = morsel;
            failure = thrown;
        }
        notifyAll();
    }

    @SuppressWarnings("WaitNotInLoop") // Both callers loop.
    private boolean await() {
        try {
            wait();
            return true;
        } catch (InterruptedException e) {
            return false;
        }
    }
}
