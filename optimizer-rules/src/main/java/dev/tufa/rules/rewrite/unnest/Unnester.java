package dev.tufa.rules.rewrite.unnest;

import dev.tufa.rules.rewrite.plan.Apply;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Extend;
import dev.tufa.rules.rewrite.plan.Group;
import dev.tufa.rules.rewrite.plan.Leaf;
import dev.tufa.rules.rewrite.plan.Measure;
import dev.tufa.rules.rewrite.plan.Order;
import dev.tufa.rules.rewrite.plan.Over;
import dev.tufa.rules.rewrite.plan.Pairing;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Renaming;
import dev.tufa.rules.rewrite.plan.Repeatability;
import dev.tufa.rules.rewrite.plan.SharedPlan;
import dev.tufa.rules.rewrite.plan.SharedScan;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.rules.rewrite.scalar.Rule;
import dev.tufa.spi.rel.CommonTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;

/** Replaces the applies that hoisting left, outermost first, by joins with the subquery evaluated over a domain. */
public final class Unnester {
    private final Context context;
    private final DependentJoins joins;

    public Unnester(Context context) {
        this.context = context;
        this.joins = new DependentJoins(context);
    }

    public Plan unnest(Plan plan) {
        context.cancellation.check();
        if (!(plan instanceof Apply original)) {
            return plan.mapInputs(this::unnest);
        }
        Plan hoisted = joins.simplify((Apply) original.withInput(unnest(original.left())));
        if (!(hoisted instanceof Apply apply)) {
            return unnest(hoisted);
        }
        Plan source = source(apply.left(), apply.correlation());
        boolean shareable = SharedPlan.canHold(source);
        if (DomainPusher.canPush(apply.right(), apply.correlation())
                && (shareable || Repeatability.isRepeatable(source))
                && context.rules.fire(Rule.UNNEST_WITH_DOMAIN)) {
            return unnest(withDomain(apply, source, shareable));
        }
        return withoutMark(new Apply(apply.type, apply.left(), unnest(apply.right()), apply.mark));
    }

    /** The smallest part of a plan that has just the same values in some columns. */
    private static Plan source(Plan plan, ImmutableBitSet columns) {
        boolean keepsRows = plan instanceof Extend
                || plan instanceof Over
                || (plan instanceof Pairing pairing
                        && (pairing.type == JoinRelType.LEFT || pairing.type == JoinRelType.LEFT_MARK));
        return keepsRows && plan.input().columns().contains(columns) ? source(plan.input(), columns) : plan;
    }

    private Plan withDomain(Apply apply, Plan source, boolean shareable) {
        Plan reader = shareable && !(source instanceof Leaf) ? share(source) : source;
        List<Column> outer = context.columns.in(apply.correlation());
        Map<Column, RexNode> spellings = spellings(outer);
        outer.addAll(spellings.keySet());
        Plan left = Extend.of(replace(apply.left(), source, reader), spellings);
        Plan values = Extend.of(reader, spellings);
        DomainPusher pusher = new DomainPusher(context, outer, value -> {
            Renaming renaming = new Renaming(values, context.columns, Columns.pair(outer, value));
            return new Group(values.map(renaming), value, List.of());
        });
        if (DependentJoins.isScalarAggregation(apply)) {
            return pusher.joinScalar(left, outer, (Group) apply.right());
        }
        List<Column> value = pusher.fresh();
        Lifted right = new Lifted(pusher.push(apply.right(), value), context.rex.notDistinct(outer, value), Map.of());
        return joins.join((Apply) apply.withInput(left), right);
    }

    /** A subquery can tell some equal values apart, so the domain also holds their text. */
    private Map<Column, RexNode> spellings(List<Column> columns) {
        RelDataType text = context.cluster.getTypeFactory().createSqlType(SqlTypeName.VARCHAR);
        Map<Column, RexNode> spellings = new LinkedHashMap<>();
        for (Column column : columns) {
            if (!column.equalMeansIdentical()) {
                context.define("$text", context.rex.as(text, column), spellings);
            }
        }
        return spellings;
    }

    /** A reader, with the same columns, of a shared copy of a plan. */
    private Plan share(Plan plan) {
        Renaming renaming = new Renaming(plan, context.columns, Map.of());
        SharedPlan shared = context.share("outer", plan.map(renaming), CommonTable.Materialization.BY_COST);
        List<Column> row = context.columns.in(plan.columns());
        return new SharedScan(shared, renaming.columns(row), row);
    }

    private static Plan replace(Plan plan, Plan source, Plan replacement) {
        return plan == source ? replacement : plan.withInput(replace(plan.input(), source, replacement));
    }

    /** An apply that stays computes its mark as the greatest of false, unknown and true over the right's rows. */
    private Plan withoutMark(Apply apply) {
        if (apply.mark == null) {
            return apply;
        }
        Expressions rex = context.rex;
        RexNode test = apply.mark.test();
        if (test.isAlwaysTrue()) {
            Column found = context.columns.computed("found", rex.always);
            Plan first =
                    Extend.of(new Order(apply.right(), List.of(), null, rex.integer(1)), Map.of(found, rex.always));
            return Extend.of(
                    new Apply(JoinRelType.LEFT, apply.left(), first, null),
                    Map.of(apply.mark.column(), rex.isTrue(found)));
        }
        RexNode rank = rex.call(
                rex.bigint,
                SqlStdOperatorTable.CASE,
                List.of(test, rex.integer(2), rex.not(test), rex.integer(0), rex.integer(1)));
        Column best = context.columns.create("match", rex.bigint);
        Plan right = new Group(
                apply.right(), List.of(), List.of(Measure.picking(best, SqlStdOperatorTable.MAX, rank, rex.always)));
        RexNode mark = rex.choose(
                rex.equal(best, rex.integer(1)),
                rex.nullOf(test.getType()),
                rex.isTrue(rex.equal(best, rex.integer(2))));
        return Extend.of(new Apply(JoinRelType.INNER, apply.left(), right, null), Map.of(apply.mark.column(), mark));
    }
}
