package dev.tufa.execution;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.tufa.execution.codegen.KernelCache;
import dev.tufa.execution.memory.MemoryAccountant;
import dev.tufa.execution.runtime.Operator;
import dev.tufa.functions.RunContext;
import dev.tufa.spi.Cancellation;
import dev.tufa.spi.data.Batch;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.rel.type.RelDataType;
import org.hamcrest.MatcherAssert;
import org.hamcrest.Matchers;

/** Runs operators over boxed rows, for tests. */
public final class Operators {
    public static final RunContext CONTEXT = new RunContext(ZoneOffset.UTC, Instant.EPOCH);
    public static final KernelCache KERNELS = new KernelCache();
    private static final ExecutorService POOL = Executors.newCachedThreadPool(
            new ThreadFactoryBuilder().setDaemon(true).build());

    private Operators() {}

    public static Operator source(List<RelDataType> types, List<List<Object>> rows) {
        List<List<List<Object>>> parts = Lists.partition(rows, 700);
        return (context, consumer) -> context.forEachMorsel(parts.size(), (lane, morsel) -> {
            Batch batch = Batch.allocate(Lists.transform(types, Layout::of), Batch.MAX_ROWS);
            for (List<Object> row : parts.get(morsel)) {
                for (int column = 0; column < row.size(); column++) {
                    batch.columns[column].set(batch.size, row.get(column));
                }
                batch.size++;
            }
            consumer.open(lane).accept(batch);
        });
    }

    public static Enumerable<Batch> bind(Operator operator) {
        return bind(operator, MemoryAccountant.process(), Long.MAX_VALUE);
    }

    private static Enumerable<Batch> bind(Operator operator, MemoryAccountant memory, long limit) {
        return new PreparedPlan(operator, 0, Set.of(), POOL)
                .bind(new RunOptions(3, memory, limit, List.of(), CONTEXT, new Cancellation(), false, table -> table));
    }

    public static List<List<Object>> run(Operator operator) {
        return run(operator, Long.MAX_VALUE);
    }

    /** The operator's rows, on three threads. Fails if it keeps any memory. */
    public static List<List<Object>> run(Operator operator, long memoryLimit) {
        MemoryAccountant memory = MemoryAccountant.withCeiling(Long.MAX_VALUE);
        List<List<Object>> rows = new ArrayList<>();
        try (Enumerator<Batch> run = bind(operator, memory, memoryLimit).enumerator()) {
            while (run.moveNext()) {
                Batch batch = run.current();
                for (int row = 0; row < batch.size; row++) {
                    List<Object> values = new ArrayList<>();
                    for (Vector column : batch.columns) {
                        values.add(column.get(row));
                    }
                    rows.add(values);
                }
            }
        }
        MatcherAssert.assertThat(memory.used(), Matchers.is(0L));
        return rows;
    }
}
