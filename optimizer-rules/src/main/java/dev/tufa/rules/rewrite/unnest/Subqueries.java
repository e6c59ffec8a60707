package dev.tufa.rules.rewrite.unnest;

import dev.tufa.rules.rewrite.plan.Apply;
import dev.tufa.rules.rewrite.plan.Constants;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Extend;
import dev.tufa.rules.rewrite.plan.Group;
import dev.tufa.rules.rewrite.plan.Keys;
import dev.tufa.rules.rewrite.plan.Leaf;
import dev.tufa.rules.rewrite.plan.Mark;
import dev.tufa.rules.rewrite.plan.Measure;
import dev.tufa.rules.rewrite.plan.Order;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Relation;
import dev.tufa.rules.rewrite.plan.Repeatability;
import dev.tufa.rules.rewrite.plan.Select;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.rules.rewrite.scalar.Rule;
import dev.tufa.rules.rewrite.scalar.SingleRowChecks;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Turns a subquery into an expression over the columns of a join that is still to be made. */
public final class Subqueries {
    /** A join to make with the plan that holds the subquery, after computing some columns for it. */
    public record Attachment(
            Map<Column, RexNode> definitions,
            JoinRelType type,
            Plan right,
            @Nullable Mark mark) {
        /** The ids of the columns that it needs from that plan or an enclosing one. */
        public ImmutableBitSet reads() {
            return over(Constants.unit()).free();
        }

        public Apply over(Plan plan) {
            return new Apply(type, Extend.of(plan, definitions), right, mark);
        }
    }

    private final Context context;
    private final Expressions rex;
    private final Supplier<RexNode> guard;
    private final Consumer<Attachment> attach;
    private final Map<Column, RexNode> definitions = new LinkedHashMap<>();

    /**
     * Prepares for one subquery.
     *
     * @param guard gives the condition under which the enclosing CASE, COALESCE, AND and OR evaluate the subquery
     */
    public Subqueries(Context context, Supplier<RexNode> guard, Consumer<Attachment> attach) {
        this.context = context;
        this.rex = context.rex;
        this.guard = guard;
        this.attach = attach;
    }

    public RexNode scalar(Relation query) {
        Plan plan = withoutIdleOrder(query.plan());
        Column value = query.row().get(0);
        if (canInline(plan)) {
            Lifted row = attachOneRow(plan);
            return rex.when(rex.and(row.conjuncts()), row.inline(value));
        }
        if (Keys.hasAtMostOneRow(plan)) {
            attach(JoinRelType.LEFT, plan, null);
            return value;
        }
        // The check is part of the expression, so only a row that looks at the value can raise the error.
        Measure count = Measure.countRows(context);
        Measure any = Measure.picking(context.columns.copy(value), SqlStdOperatorTable.ANY_VALUE, value, rex.always);
        Plan rows = plan.free().isEmpty() ? new Order(plan, List.of(), null, rex.integer(2)) : plan;
        attach(JoinRelType.INNER, new Group(rows, List.of(), List.of(any, count)), null);
        return SingleRowChecks.checked(any.column(), count.column(), rex);
    }

    public RexNode exists(Relation query) {
        Plan plan = query.plan();
        while (plan instanceof Extend
                || (plan instanceof Group group && !group.isScalar())
                || (plan instanceof Order order && order.keepsFirstRow())) {
            plan = plan.input();
        }
        boolean firstRowDecides = plan.free().isEmpty() && !canInline(plan);
        return any(firstRowDecides ? new Order(plan, List.of(), null, rex.integer(1)) : plan, rex.always);
    }

    /** {@code operands op ANY (query)}, of which IN is the case for equality. */
    public RexNode compareWithAny(List<RexNode> operands, SqlOperator comparison, Relation query) {
        if (operands.size() == 1
                && comparison.getKind() != SqlKind.EQUALS
                && query.plan().free().isEmpty()
                && !canInline(query.plan())
                && context.hazards.isSafe(operands.get(0))
                && context.rules.fire(Rule.COMPARE_WITH_EXTREMES)) {
            return compareWithExtremes(operands.get(0), comparison, query);
        }
        List<RexNode> tests = new ArrayList<>();
        for (int i = 0; i < operands.size(); i++) {
            RexNode operand = operands.get(i);
            if (!context.hazards.isSafe(operand) && !canInline(query.plan())) {
                operand = context.define("$operand", rex.when(guard.get(), operand), definitions);
            }
            tests.add(rex.test(comparison, operand, query.row().get(i)));
        }
        return any(query.plan(), rex.and(tests));
    }

    /** An inequality holds for some value if it holds for the least or the greatest, which spares a nested loop. */
    private RexNode compareWithExtremes(RexNode operand, SqlOperator comparison, Relation query) {
        Column value = query.row().get(0);
        List<SqlAggFunction> extremes = switch (comparison.getKind()) {
            case GREATER_THAN, GREATER_THAN_OR_EQUAL -> List.of(SqlStdOperatorTable.MIN);
            case LESS_THAN, LESS_THAN_OR_EQUAL -> List.of(SqlStdOperatorTable.MAX);
            default -> List.of(SqlStdOperatorTable.MIN, SqlStdOperatorTable.MAX);
        };
        Measure rows = Measure.countRows(context);
        Measure nulls = Measure.countRows(context).withFilter(rex.test(SqlStdOperatorTable.IS_NULL, value));
        List<Measure> measures = new ArrayList<>(List.of(rows, nulls));
        List<RexNode> tests = new ArrayList<>();
        for (SqlAggFunction function : extremes) {
            Column extreme = context.columns.create("$extreme", value.getType());
            measures.add(Measure.picking(extreme, function, value, rex.always));
            tests.add(rex.test(comparison, operand, extreme));
        }
        if (!query.plan().isNotNull(value)) {
            tests.add(rex.choose(isPositive(nulls.column()), rex.nullOf(rex.always.getType()), rex.never));
        }
        attach(JoinRelType.INNER, new Group(query.plan(), List.of(), measures), null);
        return rex.and(List.of(isPositive(rows.column()), rex.or(tests)));
    }

    private RexNode isPositive(Column count) {
        return rex.test(SqlStdOperatorTable.GREATER_THAN, count, rex.integer(0));
    }

    private RexNode any(Plan plan, RexNode test) {
        if (canInline(plan)) {
            Lifted row = attachOneRow(plan);
            return rex.choose(rex.and(row.conjuncts()), row.inline(test), rex.never);
        }
        Column mark = context.columns.create(test.isAlwaysTrue() ? "exists" : "found", rex.always.getType());
        attach(JoinRelType.LEFT_MARK, plan, new Mark(mark, test));
        return mark;
    }

    private static Plan withoutIdleOrder(Plan plan) {
        return plan instanceof Order order && order.keepsFirstRow() && Keys.hasAtMostOneRow(order.input())
                ? order.input()
                : plan;
    }

    private static boolean canInline(Plan plan) {
        return DependentJoins.hasOneRow(plan) && !Repeatability.isVolatile(plan);
    }

    /** Joins the one row. What the subquery does with that row stays in the expression, behind its guards. */
    private Lifted attachOneRow(Plan plan) {
        Lifted row = Lifted.peel(plan);
        attach(JoinRelType.INNER, row.core(), null);
        return row;
    }

    /** A subquery that can fail reads no rows unless its guard holds. */
    private void attach(JoinRelType type, Plan right, @Nullable Mark mark) {
        RexNode condition = context.canFail(right) ? guard.get() : rex.always;
        Plan guarded = right;
        if (!condition.isAlwaysTrue()) {
            List<RexNode> asked = List.of(context.define("asked", condition, definitions));
            guarded = right.transform(node -> node instanceof Leaf ? Select.of(node, asked) : node);
        }
        attach.accept(new Attachment(definitions, type, guarded, mark));
    }
}
