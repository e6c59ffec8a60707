package dev.tufa.execution.storage;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Works through an iterator on several threads, with the results and the failure that one thread would have had. */
public final class OrderedWork<T, R> {
    /** One thread's means of doing the work. */
    public interface Worker<T, R> {
        R apply(T item);
    }

    private record Task<T>(int number, T item) {}

    private final Iterator<? extends T> items;
    private final Supplier<Worker<T, R>> workers;
    private final SortedMap<Integer, R> results = new TreeMap<>();
    private final SortedMap<Integer, Throwable> failures = new TreeMap<>();
    private final List<Thread> helpers = new ArrayList<>();
    private final int threads;
    private int taken;

    private OrderedWork(Iterator<? extends T> items, int threads, Supplier<Worker<T, R>> workers) {
        this.items = items;
        this.threads = threads;
        this.workers = workers;
    }

    public static <T, R> List<R> map(Iterator<? extends T> items, int threads, Supplier<Worker<T, R>> workers) {
        OrderedWork<T, R> all = new OrderedWork<>(items, threads, workers);
        all.work();
        return all.finish();
    }

    private void work() {
        Worker<T, R> worker = null;
        for (Task<T> task = take(); task != null; task = take()) {
            try {
                worker = worker == null ? workers.get() : worker;
                succeed(task.number(), worker.apply(task.item()));
            } catch (RuntimeException | Error e) {
                fail(task.number(), e);
            }
        }
    }

    /** Takes the next item, and starts a thread only when there is another for it. */
    private synchronized @Nullable Task<T> take() {
        Task<T> task = null;
        try {
            if (failures.isEmpty() && items.hasNext()) {
                T item = items.next();
                task = new Task<>(taken++, item);
                if (helpers.size() + 1 < threads && items.hasNext()) {
                    Thread helper = new Thread(this::work, "tufa-load");
                    helper.setDaemon(true);
                    helpers.add(helper);
                    helper.start();
                }
            }
        } catch (RuntimeException | Error e) {
            fail(taken, e);
        }
        return task;
    }

    private synchronized void succeed(int number, R result) {
        results.put(number, result);
    }

    private synchronized void fail(int number, Throwable failure) {
        failures.put(number, failure);
    }

    /** Once a thread has been refused an item no helper is started, so the list is complete. */
    private List<R> finish() {
        helpers.forEach(Uninterruptibles::joinUninterruptibly);
        for (Throwable failure : failures.values()) {
            Throwables.throwIfUnchecked(failure);
        }
        return new ArrayList<>(results.values());
    }
}
