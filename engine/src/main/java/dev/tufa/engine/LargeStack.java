package dev.tufa.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.tufa.spi.Cancellation;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/** Runs work that recurses over a statement's tree, on pooled threads whose stacks hold the deepest SQL allowed. */
final class LargeStack {
    /** Address space only: pages are committed as the stack grows. */
    private static final long STACK_BYTES = 512L << 20;

    private static final ExecutorService THREADS = Executors.newCachedThreadPool(Planning::new);

    private static final class Planning extends Thread {
        Planning(Runnable work) {
            super(null, work, "tufa-planning", STACK_BYTES);
            setDaemon(true);
        }
    }

    private LargeStack() {}

    /** Waits for the result. An interrupt cancels the work, which then ends with that error. */
    static <T> T call(Cancellation cancellation, Supplier<T> work) {
        if (Thread.currentThread() instanceof Planning) {
            return work.get();
        }
        Future<T> result = THREADS.submit(work::get);
        try {
            try {
                return result.get();
            } catch (InterruptedException e) {
                cancellation.cancel();
                Thread.currentThread().interrupt();
                return requireNonNull(Uninterruptibles.getUninterruptibly(result));
            }
        } catch (ExecutionException e) {
            throw Errors.explain(e);
        }
    }
}
