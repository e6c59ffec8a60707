package dev.tufa.execution;

import dev.tufa.execution.runtime.Operator;
import dev.tufa.execution.runtime.RunState;
import java.util.Set;
import java.util.concurrent.ExecutorService;

/** A compiled plan. It never changes, and any number of runs may use it at once. */
public final class PreparedPlan {
    private final Operator root;
    private final int partitions;
    private final Set<Integer> thinnedNodes;
    private final ExecutorService threads;

    PreparedPlan(Operator root, int partitions, Set<Integer> thinnedNodes, ExecutorService threads) {
        this.root = root;
        this.partitions = partitions;
        this.thinnedNodes = thinnedNodes;
        this.threads = threads;
    }

    public Run start(RunOptions options) {
        Run run = new Run(new RunState(options, partitions, threads), thinnedNodes);
        threads.execute(() -> run.produce(root));
        return run;
    }
}
