package dev.tufa.planner;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.tufa.planner.QueryShape.Reach;
import dev.tufa.spi.Cancellation;
import dev.tufa.spi.Evaluator;
import dev.tufa.spi.table.TableSnapshot;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * Keeps plans for statements that come again, with other parameter values or other constants. Threads
 * may share it.
 *
 * <p>It is keyed on the logical plan and the settings, so a change of schema, view or setting simply misses. A shape's
 * first plan is made for its very constants. When it comes with others, it is planned both ways, and the plan with
 * parameters is kept only if it costs about the same: rewrites can do more with a constant that they know.
 *
 * @param <T> what the caller makes of a plan in order to run it
 */
public final class PlanCache<T> {
    /**
     * A plan to run now.
     *
     * @param parameters the statement's own, then any constants that the plan takes as parameters
     * @param tables the statement's snapshots, by identity
     * @param hit whether no planning was needed
     */
    public record Use<T>(
            Plan plan, T prepared, List<@Nullable Object> parameters, Map<Long, TableSnapshot> tables, boolean hit) {
        /** The snapshot to read in place of one that the plan was made from. */
        public TableSnapshot current(TableSnapshot planned) {
            return tables.getOrDefault(planned.identity(), planned);
        }
    }

    private static final int MAX_SHAPES = 256;
    private static final int MAX_PLANS_PER_SHAPE = 4;

    /** A longer IN list runs faster as a set than as a comparison with each parameter. */
    private static final int MAX_LIFTED_OPERANDS = 32;

    private static final double TOLERATED_COST_RATIO = 1.05;

    /** The plans of one shape, the newest first, and what is known about planning it with parameters. */
    private record Entry<T>(List<CachedPlan<T>> plans, Parameters parameters) {}

    private record Slot<T>(QueryShape shape, QueryShape.Key key, Entry<T> entry) {}

    private enum Parameters {
        UNTRIED,
        AS_GOOD,
        WORSE
    }

    private final Optimizer optimizer;
    private final BiFunction<Plan, OptimizerSettings, T> prepare;

    /** Values are soft, as a plan keeps the table snapshots that it was made from. */
    private final Cache<QueryShape.Key, Entry<T>> entries = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(MAX_SHAPES)
            .softValues()
            .build();

    /** For a wide shape, the narrow one that it first came as. Both are hashes, as a clash costs only a trial plan. */
    private final Cache<Integer, Integer> firstNarrowShapes = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(MAX_SHAPES)
            .build();

    public PlanCache(Optimizer optimizer, BiFunction<Plan, OptimizerSettings, T> prepare) {
        this.optimizer = optimizer;
        this.prepare = prepare;
    }

    public Use<T> plan(RelNode root, Evaluator evaluator, OptimizerSettings settings, Cancellation cancellation) {
        QueryShape narrow = new QueryShape(root, evaluator, settings.parameters(), Reach.COMPARISONS);
        if (!narrow.cacheable()) {
            Plan plan = optimizer.optimize(List.of(root), evaluator, settings, cancellation);
            return new Use<>(plan, prepare.apply(plan, settings), settings.parameters(), Map.of(), false);
        }
        Slot<T> slot = slot(narrow, root, evaluator, settings);
        QueryShape shape = slot.shape();
        Entry<T> entry = slot.entry();
        OptimizerSettings lifted = settings.withParameters(shape.values());
        CachedPlan.Circumstances now = CachedPlan.Circumstances.of(shape, optimizer, evaluator, lifted, cancellation);
        for (CachedPlan<T> cached : entry.plans()) {
            if (cached.serves(now)) {
                return cached.use(now, true);
            }
        }

        Parameters parameters = entry.parameters();
        Supplier<Plan> generic = () -> optimizer.optimize(List.of(shape.generic()), evaluator, lifted, cancellation);
        Plan plan = parameters == Parameters.AS_GOOD
                ? generic.get()
                : optimizer.optimize(List.of(root), evaluator, settings, cancellation);
        if (parameters == Parameters.UNTRIED
                && (shape != narrow || entry.plans().stream().anyMatch(cached -> !cached.takesValuesOf(now)))) {
            Plan candidate = generic.get();
            boolean asGood = candidate.cost().total()
                    <= TOLERATED_COST_RATIO * plan.cost().total();
            parameters = asGood ? Parameters.AS_GOOD : Parameters.WORSE;
            plan = asGood ? candidate : plan;
        }
        CachedPlan<T> made =
                new CachedPlan<>(plan, prepare.apply(plan, settings), parameters == Parameters.AS_GOOD, now);
        List<CachedPlan<T>> plans = Stream.concat(
                        Stream.of(made), entry.plans().stream().filter(cached -> cached.fresh(now)))
                .limit(MAX_PLANS_PER_SHAPE)
                .toList();
        entries.put(slot.key(), new Entry<>(plans, parameters));
        return made.use(now, false);
    }

    /** The narrow shape's place, unless that is new and the statement has come before with other operands. */
    private Slot<T> slot(QueryShape narrow, RelNode root, Evaluator evaluator, OptimizerSettings settings) {
        Slot<T> slot = slot(narrow, settings);
        if (!slot.entry().plans().isEmpty()) {
            return slot;
        }
        QueryShape wide = new QueryShape(root, evaluator, settings.parameters(), Reach.OPERANDS);
        if (wide.liftedValues().size() > MAX_LIFTED_OPERANDS) {
            return slot;
        }
        Slot<T> wider = slot(wide, settings);
        int narrowHash = slot.key().hashCode();
        Integer first = firstNarrowShapes.asMap().putIfAbsent(wider.key().hashCode(), narrowHash);
        boolean varies = first != null && first != narrowHash;
        return varies && wider.entry().parameters() != Parameters.WORSE ? wider : slot;
    }

    private Slot<T> slot(QueryShape shape, OptimizerSettings settings) {
        QueryShape.Key key = shape.key(settings);
        return new Slot<>(
                shape,
                key,
                Objects.requireNonNullElse(entries.getIfPresent(key), new Entry<>(List.of(), Parameters.UNTRIED)));
    }

    /** Frees memory, such as that of a dropped table. No answer depends on it. */
    public void clear() {
        entries.invalidateAll();
    }
}
