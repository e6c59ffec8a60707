package dev.tufa.execution;

import dev.tufa.execution.memory.MemoryAccountant;
import dev.tufa.functions.RunContext;
import dev.tufa.spi.Cancellation;
import dev.tufa.spi.table.TableSnapshot;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one run of a plan is given.
 *
 * @param memory the account that the run's own lies within
 * @param parameters the boxed value of each parameter
 * @param timed whether to time each node, which costs a little
 * @param snapshots the snapshot to read in place of each one that the plan was made for
 */
public record RunOptions(
        int threads,
        MemoryAccountant memory,
        long memoryLimit,
        List<@Nullable Object> parameters,
        RunContext context,
        Cancellation cancellation,
        boolean timed,
        Function<TableSnapshot, TableSnapshot> snapshots) {}
