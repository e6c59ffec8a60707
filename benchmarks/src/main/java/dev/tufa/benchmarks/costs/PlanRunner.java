package dev.tufa.benchmarks.costs;

import dev.tufa.execution.Executor;
import dev.tufa.execution.PreparedPlan;
import dev.tufa.execution.Run;
import dev.tufa.execution.RunOptions;
import dev.tufa.execution.memory.MemoryAccountant;
import dev.tufa.functions.RunContext;
import dev.tufa.planner.Plan;
import dev.tufa.spi.Cancellation;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;

/** Times one physical plan, without planning, code generation or any client. */
final class PlanRunner {
    private final PreparedPlan code;
    private final int threads;
    private double bestMillis = Double.POSITIVE_INFINITY;
    private long rows;

    PlanRunner(Plan plan, int threads) {
        this.code = new Executor().prepare(plan.root(), 0);
        this.threads = threads;
    }

    void run() {
        MemoryAccountant memory = MemoryAccountant.process();
        RunContext context = new RunContext(ZoneOffset.UTC, Instant.now());
        RunOptions options = new RunOptions(
                threads, memory, memory.limit(), List.of(), context, new Cancellation(), false, Function.identity());
        long start = System.nanoTime();
        rows = 0;
        try (Run run = code.start(options)) {
            while (run.moveNext()) {
                rows += run.current().size;
            }
        }
        bestMillis = Math.min(bestMillis, (System.nanoTime() - start) / 1e6);
    }

    /** The shortest run so far: the one that other work disturbed least. */
    double bestMillis() {
        return bestMillis;
    }

    long rows() {
        return rows;
    }
}
