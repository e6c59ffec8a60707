package dev.tufa.rules.rewrite.share;

import dev.tufa.rules.rewrite.convert.Exporter;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Leaf;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Select;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;

/** Estimates for plans, from the cluster's metadata. They choose among plans that are all correct. */
final class Estimates {
    /** The cost of reading a row of a table and dropping it, where working on one costs 1. */
    private static final double SCAN_COST = 0.1;

    private final Context context;
    private final Map<Plan, Double> rows = new HashMap<>();

    Estimates(Context context) {
        this.context = context;
    }

    /** The plan must read no enclosing plan's columns. */
    double rows(Plan plan) {
        Double known = rows.get(plan);
        if (known == null) {
            RelNode rel = new Exporter(context, UnaryOperator.identity()).bare(plan);
            known = context.cluster.getMetadataQuery().getRowCount(rel);
            known = known == null ? 1 : known;
            rows.put(plan, known);
        }
        return known;
    }

    /** A rough cost, for a plan whose joins are not ordered yet: the rows read, and those that pass their filters. */
    double work(Plan plan) {
        if (plan instanceof Leaf) {
            return rows(plan) * (1 + SCAN_COST);
        }
        if (plan instanceof Select
                && plan.input() instanceof Leaf leaf
                && plan.free().isEmpty()) {
            return rows(leaf) * SCAN_COST + rows(plan);
        }
        return plan.inputs().stream().mapToDouble(this::work).sum();
    }
}
