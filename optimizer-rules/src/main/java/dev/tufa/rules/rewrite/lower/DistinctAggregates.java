package dev.tufa.rules.rewrite.lower;

import static java.util.Objects.requireNonNull;

import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Extend;
import dev.tufa.rules.rewrite.plan.Group;
import dev.tufa.rules.rewrite.plan.Measure;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Repeat;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.rules.rewrite.scalar.Rule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Replaces DISTINCT calls by a grouping that removes the duplicates and another that aggregates, so that both can run in
 * parallel. Calls with different arguments each get their own copy of the input rows.
 */
public final class DistinctAggregates {
    /** What a distinct call must see once each. */
    private record Input(List<RexNode> arguments, RexNode filter) {}

    private final Context context;
    private final Expressions rex;

    public DistinctAggregates(Context context) {
        this.context = context;
        this.rex = context.rex;
    }

    public Plan split(Plan plan) {
        return plan.transform(node -> node instanceof Group group ? splitGroup(group) : node);
    }

    private Plan splitGroup(Group group) {
        Map<Input, List<Measure>> distinct = new LinkedHashMap<>();
        List<Measure> plain = new ArrayList<>();
        for (Measure measure : group.measures) {
            if (measure.distinct()) {
                distinct.computeIfAbsent(new Input(measure.arguments(), measure.filter()), input -> new ArrayList<>())
                        .add(measure);
            } else {
                plain.add(measure);
            }
        }
        if (distinct.isEmpty()
                || !group.measures.stream().allMatch(DistinctAggregates::canSplit)
                || !context.rules.fire(Rule.SPLIT_DISTINCT_AGGREGATES)) {
            return group;
        }
        return distinct.size() == 1 && plain.stream().allMatch(TwoSteps::canSplit)
                ? regroup(group, distinct.values().iterator().next(), plain)
                : repeat(group, distinct, plain);
    }

    /** A distinct call that can tell the order of its values, such as {@code string_agg}, gets them sorted. */
    private static boolean canSplit(Measure measure) {
        return !measure.distinct() || (measure.ignoresOrder() && measure.order().isEmpty());
    }

    private Plan regroup(Group group, List<Measure> distinct, List<Measure> plain) {
        Map<Column, RexNode> computed = new LinkedHashMap<>();
        Map<RexNode, Column> keys = new LinkedHashMap<>();
        Measure model = distinct.get(0);
        for (RexNode value : Expressions.concat(model.arguments(), List.of(model.filter()))) {
            if (!(value instanceof RexLiteral)) {
                RexNode keyed = value == model.filter() ? rex.isTrue(value) : whereSeen(value, model);
                keys.computeIfAbsent(value, absent -> context.define("$distinct", keyed, computed));
            }
        }
        // A scalar first step would make a row out of no input.
        if (keys.isEmpty()) {
            keys.put(rex.always, context.define("$distinct", rex.always, computed));
        }
        TwoSteps steps = new TwoSteps(plain, context);
        Plan first = new Group(
                Extend.of(group.input(), computed), Expressions.concat(group.keys, keys.values()), steps.first);
        List<Measure> second = new ArrayList<>(steps.second);
        distinct.forEach(measure -> second.add(reading(keys, measure)));
        return Extend.of(new Group(first, group.keys, second), steps.results);
    }

    private RexNode whereSeen(RexNode argument, Measure measure) {
        return rex.when(measure.filter(), argument);
    }

    private static Measure reading(Map<RexNode, Column> keys, Measure measure) {
        return measure.withoutDistinct()
                .map(value -> keys.containsKey(value) ? requireNonNull(keys.get(value)) : value);
    }

    private Plan repeat(Group group, Map<Input, List<Measure>> distinct, List<Measure> plain) {
        int copies = distinct.size() + (plain.isEmpty() ? 0 : 1);
        Column copy = context.columns.create("distinct_set", rex.bigint);
        List<Column> added = new ArrayList<>(List.of(copy));
        List<List<RexNode>> values = new ArrayList<>();
        IntStream.range(0, copies).forEach(i -> values.add(new ArrayList<>(List.of(rex.integer(i)))));
        List<Measure> second = new ArrayList<>();
        int number = 0;
        for (Map.Entry<Input, List<Measure>> entry : distinct.entrySet()) {
            // The rows that the filter rejects get a null in place of the copy's number.
            values.get(number).set(0, rex.when(entry.getKey().filter, rex.integer(number)));
            Map<RexNode, Column> keys = new HashMap<>();
            for (RexNode argument : entry.getKey().arguments) {
                Column key = context.columns.computed("$distinct", argument);
                keys.put(argument, key);
                added.add(key);
                for (int i = 0; i < copies; i++) {
                    values.get(i)
                            .add(
                                    i == number
                                            ? whereSeen(
                                                    argument, entry.getValue().get(0))
                                            : rex.nullOf(key.getType()));
                }
            }
            RexNode inCopy = rex.equal(copy, rex.integer(number++));
            entry.getValue()
                    .forEach(measure -> second.add(reading(keys, measure).withFilter(inCopy)));
        }
        RexNode inLastCopy = rex.equal(copy, rex.integer(number));
        List<Measure> first = new ArrayList<>();
        Map<Column, RexNode> counts = new LinkedHashMap<>();
        for (Measure measure : plain) {
            Column whole = context.columns.copy(measure.column());
            first.add(measure.into(whole)
                    .withFilter(
                            rex.and(Expressions.concat(List.of(inLastCopy), Expressions.conjuncts(measure.filter())))));
            Column picked = measure.startsAtZero() ? context.columns.copy(whole) : measure.column();
            second.add(Measure.picking(picked, SqlStdOperatorTable.ANY_VALUE, whole, inLastCopy));
            if (measure.startsAtZero()) {
                counts.put(measure.column(), rex.coalesce(picked, rex.as(picked.getType(), rex.integer(0))));
            }
        }
        Plan unique = new Group(new Repeat(group.input(), added, values), Expressions.concat(group.keys, added), first);
        return Extend.of(new Group(unique, group.keys, second), counts);
    }
}
