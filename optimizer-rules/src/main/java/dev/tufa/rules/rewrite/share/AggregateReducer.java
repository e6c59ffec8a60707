package dev.tufa.rules.rewrite.share;

import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Extend;
import dev.tufa.rules.rewrite.plan.Group;
import dev.tufa.rules.rewrite.plan.InnerJoin;
import dev.tufa.rules.rewrite.plan.Leaf;
import dev.tufa.rules.rewrite.plan.Mapping;
import dev.tufa.rules.rewrite.plan.Over;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Renaming;
import dev.tufa.rules.rewrite.plan.Scan;
import dev.tufa.rules.rewrite.plan.Select;
import dev.tufa.rules.rewrite.plan.SidedJoin;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.DisjointSets;
import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.rules.rewrite.scalar.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an aggregation or a window from computing groups that its join will discard. Where the other side's key comes from a
 * filtered table with few rows, the aggregation's input is semi-joined with a copy of that table.
 */
public final class AggregateReducer {
    /** The greatest share of the key's values that may be left for the second scan and the join to pay. */
    private static final double MOST_SELECTIVITY = 0.2;

    /** A filtered table, one of whose columns holds all the non-null values of some other column. */
    private record Source(Plan plan, Column column) {}

    private final Context context;
    private final Estimates estimates;

    public AggregateReducer(Context context) {
        this.context = context;
        this.estimates = new Estimates(context);
    }

    public Plan reduce(Plan plan) {
        return context.rules.allow(Rule.REDUCE_AGGREGATE_INPUT) ? plan.transform(this::reduceInputs) : plan;
    }

    private Plan reduceInputs(Plan node) {
        if (node instanceof InnerJoin join) {
            return join.mapInputs(input -> reduce(input, key -> {
                List<Source> sources = new ArrayList<>();
                addSourcesInJoin(join, key, input, sources);
                return sources;
            }));
        }
        if (node instanceof SidedJoin join && join.type != JoinRelType.FULL) {
            Plan right = reduce(join.right(), key -> {
                List<Source> sources = new ArrayList<>();
                equalTo(key, join.conditions).forEach(column -> addSources(join.left(), column, sources));
                return sources;
            });
            return right == join.right() ? join : join.copy(List.of(join.left(), right), Mapping.IDENTITY);
        }
        return node;
    }

    private Plan reduce(Plan plan, Function<Column, List<Source>> sourcesOf) {
        if (plan instanceof Extend || plan instanceof Select) {
            return plan.withInput(reduce(plan.input(), sourcesOf));
        }
        if (!(plan instanceof Group || plan instanceof Over)) {
            return plan;
        }
        Source best = null;
        Column bestKey = null;
        double bestSelectivity = MOST_SELECTIVITY;
        for (Column key : plan instanceof Over over ? over.partitionColumns() : ((Group) plan).keys) {
            for (Source source : sourcesOf.apply(key)) {
                double selectivity = selectivity(source, key, plan.input());
                if (selectivity < bestSelectivity) {
                    best = source;
                    bestKey = key;
                    bestSelectivity = selectivity;
                }
            }
        }
        return best != null && bestKey != null && context.rules.fire(Rule.REDUCE_AGGREGATE_INPUT)
                ? plan.withInput(semiJoin(plan.input(), bestKey, best))
                : plan;
    }

    /** The estimated share of a key's values that are in a source. */
    private double selectivity(Source source, Column key, Plan input) {
        Plan holder = holder(input, key);
        if (!(holder instanceof Leaf || holder.input() instanceof Leaf)
                || !holder.free().isEmpty()) {
            return 1;
        }
        double values = estimates.rows(new Group(holder, List.of(key), List.of()));
        List<Source> inside = new ArrayList<>();
        addSources(input, key, inside);
        for (Source other : inside) {
            values = Math.min(values, estimates.rows(other.plan));
        }
        return estimates.rows(source.plan) / Math.max(values, 1);
    }

    /** The input of a node from which rows can be dropped by a column in place of dropping them from its output. */
    private static @Nullable Plan below(Plan node, Column column) {
        boolean passes = node instanceof InnerJoin
                || node instanceof Extend
                || (node instanceof Select && !(node.input() instanceof Leaf))
                || (node instanceof SidedJoin join && join.type != JoinRelType.FULL);
        for (Plan input : node instanceof SidedJoin ? List.of(node.input()) : node.inputs()) {
            if (passes && input.columns().get(column.id())) {
                return input;
            }
        }
        return null;
    }

    private static Plan holder(Plan plan, Column column) {
        Plan below = below(plan, column);
        return below == null ? plan : holder(below, column);
    }

    private Plan semiJoin(Plan plan, Column key, Source source) {
        Plan below = below(plan, key);
        if (below != null) {
            return plan.mapInputs(input -> input == below ? semiJoin(input, key, source) : input);
        }
        Renaming renaming = new Renaming(source.plan, context.columns, Map.of());
        RexNode condition = context.rex.equal(key, renaming.column(source.column));
        return new SidedJoin(JoinRelType.SEMI, plan, source.plan.map(renaming), List.of(condition));
    }

    private void addSources(Plan plan, Column column, List<Source> sources) {
        if (!plan.columns().get(column.id())) {
            return;
        }
        if (plan instanceof Select select && select.input() instanceof Scan) {
            if (plan.free().isEmpty() && select.conjuncts.stream().allMatch(context.hazards::isSafe)) {
                sources.add(new Source(plan, column));
            }
        } else if (plan instanceof InnerJoin join) {
            addSourcesInJoin(join, column, null, sources);
        } else if (!(plan instanceof Leaf)) {
            plan.inputs().forEach(input -> addSources(input, column, sources));
            if (plan instanceof SidedJoin join && join.type == JoinRelType.SEMI) {
                equalTo(column, join.conditions).forEach(equal -> addSources(join.right(), equal, sources));
            }
        }
    }

    private void addSourcesInJoin(InnerJoin join, Column column, @Nullable Plan skipped, List<Source> sources) {
        for (Column equal : equalTo(column, join.conditions)) {
            for (Plan input : join.inputs()) {
                if (input != skipped) {
                    addSources(input, equal, sources);
                }
            }
        }
    }

    /** A column, and those that conditions make equal to it. */
    private static List<Column> equalTo(Column column, List<RexNode> conditions) {
        DisjointSets<Column> equal = new DisjointSets<>();
        for (RexNode condition : conditions) {
            if (condition.getKind() == SqlKind.EQUALS
                    && Expressions.operand(condition, 0) instanceof Column left
                    && Expressions.operand(condition, 1) instanceof Column right) {
                equal.merge(left, right);
            }
        }
        return equal.classOf(column);
    }
}
