package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.rules.rewrite.scalar.Hazards;
import dev.tufa.rules.rewrite.scalar.Rules;
import dev.tufa.rules.rewrite.scalar.Simplifier;
import dev.tufa.spi.Cancellation;
import dev.tufa.spi.Evaluator;
import dev.tufa.spi.rel.CommonTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** What all the passes over one statement share. */
public final class Context {
    public final RelOptCluster cluster;
    public final Evaluator evaluator;
    public final Cancellation cancellation;
    public final Rules rules;
    public final Columns columns;
    public final Expressions rex;
    public final Hazards hazards;
    public final Simplifier simplifier;

    private int sharedPlans;

    public Context(RelOptCluster cluster, Evaluator evaluator, Cancellation cancellation, Rules rules) {
        this.cluster = cluster;
        this.evaluator = evaluator;
        this.cancellation = cancellation;
        this.rules = rules;
        columns = new Columns(cluster.getTypeFactory());
        rex = new Expressions(cluster.getRexBuilder(), evaluator);
        hazards = new Hazards(evaluator, rex);
        simplifier = new Simplifier(evaluator, rex, hazards, rules);
    }

    public SharedPlan share(String name, Plan body, CommonTable.Materialization materialization) {
        return new SharedPlan(sharedPlans++, name, body, materialization);
    }

    /** A column for an expression: itself if it is one, else a new one whose definition is added to the map. */
    public Column define(String label, RexNode expression, Map<Column, RexNode> definitions) {
        if (expression instanceof Column column) {
            return column;
        }
        Column column = columns.computed(label, expression);
        definitions.put(column, expression);
        return column;
    }

    public boolean canFail(Plan plan) {
        return plan.contains(
                node -> node instanceof Generate || node.expressions().stream().anyMatch(hazards::canFail));
    }

    /** A plan with another's columns and no rows. */
    public Plan emptyLike(Plan plan) {
        return new Constants(columns.in(plan.columns()), List.of());
    }

    /** Adds columns that are null in every row. */
    public Plan padded(Plan plan, ImmutableBitSet padding) {
        Map<Column, RexNode> nulls = new LinkedHashMap<>();
        columns.in(padding).forEach(column -> nulls.put(column, rex.nullOf(column.getType())));
        return Extend.of(plan, nulls);
    }
}
