package dev.tufa.rules.rewrite.share;

import com.google.common.collect.Iterables;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Extend;
import dev.tufa.rules.rewrite.plan.Group;
import dev.tufa.rules.rewrite.plan.InnerJoin;
import dev.tufa.rules.rewrite.plan.Mapping;
import dev.tufa.rules.rewrite.plan.Measure;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Repeatability;
import dev.tufa.rules.rewrite.plan.Scan;
import dev.tufa.rules.rewrite.plan.Select;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.rules.rewrite.scalar.Rule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Computes in one pass the scalar aggregations of a join that read the same tables, as several subqueries in one select
 * list often do. If their filters on one table of a join differ, the pass takes the rows that any of them wants, and
 * each call is filtered by its own.
 */
public final class AggregateFuser {
    /** A scalar aggregation over joined scans, each with its own safe filters. */
    private record Shape(
            List<Scan> scans, List<List<RexNode>> filters, List<RexNode> conditions, List<Measure> measures) {
        /** The same over another's columns. */
        Shape over(List<Scan> others) {
            Map<Column, Column> same = new HashMap<>();
            for (int i = 0; i < scans.size(); i++) {
                same.putAll(Columns.pair(scans.get(i).row, others.get(i).row));
            }
            Mapping mapping = expression -> Columns.replace(expression, same);
            return new Shape(
                    others,
                    mapping.rows(filters),
                    mapping.expressions(conditions),
                    measures.stream().map(measure -> measure.map(mapping)).toList());
        }

        List<List<String>> tables() {
            return scans.stream().map(scan -> scan.table.getQualifiedName()).toList();
        }
    }

    /** Aggregations over the same columns, whose filters differ on at most one scan. */
    private static final class Batch {
        final List<Shape> members = new ArrayList<>();
        final List<Plan> originals = new ArrayList<>();
        int differing = -1;
    }

    private final Context context;

    public AggregateFuser(Context context) {
        this.context = context;
    }

    /** The plan's filters must have been pushed down, and its columns not yet pruned. */
    public Plan fuse(Plan plan) {
        return context.rules.allow(Rule.FUSE_AGGREGATES)
                ? plan.transform(node -> node instanceof InnerJoin join ? fuseInputs(join) : node)
                : plan;
    }

    private Plan fuseInputs(InnerJoin join) {
        Map<List<List<String>>, List<Batch>> batches = new LinkedHashMap<>();
        List<Plan> inputs = new ArrayList<>();
        for (Plan input : join.inputs()) {
            Shape shape = input instanceof Group group ? shapeOf(group) : null;
            if (shape == null) {
                inputs.add(input);
            } else {
                place(shape, batches.computeIfAbsent(shape.tables(), tables -> new ArrayList<>()))
                        .originals
                        .add(input);
            }
        }
        for (Batch batch : Iterables.concat(batches.values())) {
            inputs.add(batch.members.size() == 1 ? batch.originals.get(0) : fuse(batch));
        }
        return inputs.size() < join.inputs().size() && context.rules.fire(Rule.FUSE_AGGREGATES)
                ? InnerJoin.of(inputs, join.conditions)
                : join;
    }

    private @Nullable Shape shapeOf(Group group) {
        if (!group.isScalar() || !group.free().isEmpty() || Repeatability.isVolatile(group)) {
            return null;
        }
        Map<Column, RexNode> definitions = group.input() instanceof Extend extend ? extend.definitions : Map.of();
        Plan source = definitions.isEmpty() ? group.input() : group.input().input();
        List<Scan> scans = new ArrayList<>();
        List<List<RexNode>> filters = new ArrayList<>();
        for (Plan input : source instanceof InnerJoin ? source.inputs() : List.of(source)) {
            if (!((input instanceof Select ? input.input() : input) instanceof Scan scan)
                    || !input.expressions().stream().allMatch(context.hazards::isSafe)) {
                return null;
            }
            scans.add(scan);
            filters.add(input.expressions());
        }
        List<Measure> measures = group.measures.stream()
                .map(measure -> measure.map(expression -> Columns.replace(expression, definitions)))
                .toList();
        return new Shape(scans, filters, source instanceof InnerJoin join ? join.conditions : List.of(), measures);
    }

    private Batch place(Shape shape, List<Batch> batches) {
        for (Batch batch : batches) {
            if (admit(shape, batch)) {
                return batch;
            }
        }
        Batch batch = new Batch();
        batch.members.add(shape);
        batches.add(batch);
        return batch;
    }

    private boolean admit(Shape candidate, Batch batch) {
        Shape first = batch.members.get(0);
        for (int i = 0; i < first.scans.size(); i++) {
            if (!first.scans.get(i).ordinals.equals(candidate.scans.get(i).ordinals)) {
                return false;
            }
        }
        Shape shape = candidate.over(first.scans);
        // Several sets of distinct values would each need a copy of the rows.
        if (!sameConjuncts(shape.conditions, first.conditions) || hasDistinct(shape) || hasDistinct(first)) {
            return false;
        }
        int differing = batch.differing;
        for (int i = 0; i < first.scans.size(); i++) {
            if (i != differing && !sameConjuncts(shape.filters.get(i), first.filters.get(i))) {
                if (differing >= 0) {
                    return false;
                }
                differing = i;
            }
        }
        // A scan applies its own filter faster than an aggregation does, so only a join is worth saving.
        if (differing >= 0
                && (first.scans.size() == 1
                        || !isSafe(shape)
                        || !batch.members.stream().allMatch(this::isSafe))) {
            return false;
        }
        batch.differing = differing;
        batch.members.add(shape);
        return true;
    }

    private static boolean sameConjuncts(List<RexNode> a, List<RexNode> b) {
        return new HashSet<>(a).equals(new HashSet<>(b));
    }

    private static boolean hasDistinct(Shape shape) {
        return shape.measures.stream().anyMatch(Measure::distinct);
    }

    /** Arguments are computed for the rows that a call's filter rejects, too. */
    private boolean isSafe(Shape shape) {
        return shape.measures.stream()
                .flatMap(measure -> measure.expressions().stream())
                .allMatch(context.hazards::isSafe);
    }

    private Plan fuse(Batch batch) {
        Expressions rex = context.rex;
        Shape first = batch.members.get(0);
        List<Measure> measures = new ArrayList<>();
        List<RexNode> wanted = new ArrayList<>();
        for (Shape member : batch.members) {
            List<RexNode> own = batch.differing < 0 ? List.of() : member.filters.get(batch.differing);
            wanted.add(rex.and(own));
            for (Measure measure : member.measures) {
                measures.add(
                        measure.withFilter(rex.and(Expressions.concat(own, Expressions.conjuncts(measure.filter())))));
            }
        }
        List<Plan> inputs = new ArrayList<>();
        for (Scan scan : first.scans) {
            List<RexNode> filters = inputs.size() == batch.differing
                    ? context.simplifier.conjuncts(List.of(rex.or(wanted)), scan::isNotNull)
                    : first.filters.get(inputs.size());
            inputs.add(Select.of(scan, filters));
        }
        return new Group(InnerJoin.of(inputs, first.conditions), List.of(), measures);
    }
}
