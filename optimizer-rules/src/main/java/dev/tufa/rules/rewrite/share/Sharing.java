package dev.tufa.rules.rewrite.share;

import dev.tufa.rules.rewrite.filter.FilterPusher;
import dev.tufa.rules.rewrite.plan.Apply;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Recursion;
import dev.tufa.rules.rewrite.plan.Renaming;
import dev.tufa.rules.rewrite.plan.Repeatability;
import dev.tufa.rules.rewrite.plan.Select;
import dev.tufa.rules.rewrite.plan.SharedPlan;
import dev.tufa.rules.rewrite.plan.SharedScan;
import dev.tufa.rules.rewrite.plan.Statement;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Rule;
import dev.tufa.spi.rel.CommonTable;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/**
 * Decides for each shared plan whether to compute it once or to copy it into its readers, where their filters can reach
 * its tables. One that stays shared is filtered by the OR of its readers' filters.
 */
public final class Sharing {
    /** The most operators that copying one plan may add. It keeps chains of shared plans from growing exponentially. */
    private static final int MOST_COPIED_NODES = 200;

    /** The costs of storing a row and of reading it back, on the scale of {@link Estimates#work}. */
    private static final double WRITE_COST = 1;

    private static final double READ_COST = 0.2;

    /** A reader, and the safe conjuncts just above it in terms of the shared plan's columns. */
    private record Reader(SharedScan scan, List<RexNode> filters) {}

    private final Context context;
    private final FilterPusher pusher;
    private final Estimates estimates;

    public Sharing(Context context) {
        this.context = context;
        this.pusher = new FilterPusher(context);
        this.estimates = new Estimates(context);
    }

    /** The statement's filters must have been pushed down. */
    public void decide(Statement statement) {
        for (SharedPlan shared : statement.sharedPlans()) {
            List<Reader> readers = new ArrayList<>();
            statement.plans().forEach(plan -> addReaders(plan, shared, readers));
            if (readers.isEmpty()) {
                continue;
            }
            Plan filtered = filtered(shared, readers);
            if (shouldInline(shared, filtered, readers, statement) && context.rules.fire(Rule.INLINE_COMMON_TABLE)) {
                statement.replaceAll(plan -> {
                    Plan inlined = plan.transform(node -> reads(node, shared) ? copy((SharedScan) node) : node);
                    return inlined == plan ? plan : pusher.push(inlined);
                });
            } else if (filtered != shared.body() && context.rules.fire(Rule.FILTER_COMMON_TABLE)) {
                shared.replaceBody(filtered);
            }
        }
    }

    private static boolean reads(Plan node, SharedPlan shared) {
        return node instanceof SharedScan scan && scan.shared == shared;
    }

    private void addReaders(Plan plan, SharedPlan shared, List<Reader> readers) {
        if (plan instanceof Select select && reads(select.input(), shared)) {
            SharedScan scan = (SharedScan) select.input();
            List<RexNode> filters = select.conjuncts.stream()
                    .filter(conjunct -> Columns.allIn(conjunct, scan.columns()) && context.hazards.isSafe(conjunct))
                    .toList();
            readers.add(new Reader(scan, Columns.replace(filters, Columns.pair(scan.row, scan.sources))));
        } else if (reads(plan, shared)) {
            readers.add(new Reader((SharedScan) plan, List.of()));
        } else {
            plan.inputs().forEach(input -> addReaders(input, shared, readers));
        }
    }

    private Plan filtered(SharedPlan shared, List<Reader> readers) {
        if (readers.stream().anyMatch(reader -> reader.filters.isEmpty())
                || Repeatability.isVolatile(shared.body())
                || !context.rules.allow(Rule.FILTER_COMMON_TABLE)) {
            return shared.body();
        }
        RexNode wanted = context.rex.or(
                readers.stream().map(reader -> context.rex.and(reader.filters)).toList());
        return pusher.push(Select.of(shared.body(), List.of(wanted)));
    }

    private boolean shouldInline(SharedPlan shared, Plan filtered, List<Reader> readers, Statement statement) {
        Plan body = shared.body();
        if (shared.materialization == CommonTable.Materialization.ALWAYS || Repeatability.isVolatile(body)) {
            return false;
        }
        if (readers.size() == 1) {
            return shared.repeatable || statement.plans().stream().noneMatch(plan -> readsRepeatedly(plan, shared));
        }
        int[] nodes = {0};
        body.forEach(node -> nodes[0]++);
        if ((long) nodes[0] * (readers.size() - 1) > MOST_COPIED_NODES) {
            return false;
        }
        if (shared.materialization == CommonTable.Materialization.NEVER) {
            return true;
        }
        if (!shared.repeatable || statement.plans().stream().anyMatch(plan -> readsRepeatedly(plan, shared))) {
            return false;
        }
        double once = estimates.work(filtered) + estimates.rows(filtered) * (WRITE_COST + READ_COST * readers.size());
        double copies = 0;
        for (int i = 0; i < readers.size() && copies <= once; i++) {
            List<RexNode> filters = readers.get(i).filters;
            copies += estimates.work(filters.isEmpty() ? body : pusher.push(Select.of(body, filters)));
        }
        return copies <= once;
    }

    /** Whether a plan reads the shared one for each row of an apply, or in each round of a recursion. */
    private static boolean readsRepeatedly(Plan plan, SharedPlan shared) {
        return plan.contains(node -> (node instanceof Apply || node instanceof Recursion)
                && node.inputs().get(1).contains(inner -> reads(inner, shared)));
    }

    private Plan copy(SharedScan scan) {
        Plan body = scan.shared.body();
        return body.map(new Renaming(body, context.columns, Columns.pair(scan.sources, scan.row)));
    }
}
