package dev.tufa.rules.rewrite.convert;

import dev.tufa.rules.rewrite.plan.Constants;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Order;
import dev.tufa.rules.rewrite.plan.Ordering;
import dev.tufa.rules.rewrite.plan.Over;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Relation;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Hazards;
import dev.tufa.rules.rewrite.unnest.DependentJoins;
import dev.tufa.rules.rewrite.unnest.Subqueries;
import dev.tufa.spi.rex.CalciteEvaluator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Translates the expressions of one node. Subqueries and window calls become columns, and the joins and windows that
 * supply those are remembered until {@link #supply} puts them over the node's input.
 */
final class ExpressionImporter {
    /** A term that was evaluated earlier, and the test that it passed if evaluation got here. */
    private record Guard(@Nullable Guard earlier, RexNode term, SqlOperator test) {}

    private record WindowKeys(List<RexNode> partition, List<Ordering> order) {}

    private final Importer importer;
    private final Context context;
    private final List<Column> row;
    private final List<UnaryOperator<Plan>> steps = new ArrayList<>();
    private final List<Subqueries.Attachment> attachments = new ArrayList<>();
    private final Map<WindowKeys, List<Over.Call>> windows = new HashMap<>();

    ExpressionImporter(Importer importer, Context context, List<Column> row) {
        this.importer = importer;
        this.context = context;
        this.row = row;
    }

    RexNode translate(RexNode expression) {
        return translate(expression, null);
    }

    /** The ids of the columns that the subqueries met so far need, other than each other's. */
    ImmutableBitSet subqueriesRead() {
        ImmutableBitSet read = ImmutableBitSet.of();
        ImmutableBitSet supplied = ImmutableBitSet.of();
        for (Subqueries.Attachment attachment : attachments) {
            read = read.union(attachment.reads());
            supplied = supplied.union(attachment.over(Constants.unit()).columns());
        }
        return read.except(supplied);
    }

    boolean subqueriesCanFail() {
        return attachments.stream().anyMatch(attachment -> context.canFail(attachment.over(Constants.unit())));
    }

    Plan supply(Plan input) {
        Plan plan = input;
        for (UnaryOperator<Plan> step : steps) {
            plan = step.apply(plan);
        }
        return plan;
    }

    static boolean hasSubquery(RexNode expression) {
        return expression instanceof RexSubQuery
                || (expression instanceof RexCall call
                        && call.operands.stream().anyMatch(ExpressionImporter::hasSubquery));
    }

    private RexNode translate(RexNode expression, @Nullable Guard guard) {
        if (expression instanceof RexInputRef reference) {
            return row.get(reference.getIndex());
        } else if (expression instanceof RexFieldAccess access
                && access.getReferenceExpr() instanceof RexCorrelVariable variable) {
            return importer.rowOf(variable.id).get(access.getField().getIndex());
        } else if (expression instanceof RexSubQuery subquery) {
            return subquery(subquery, guard);
        } else if (expression instanceof RexOver over) {
            return window(over);
        } else if (expression instanceof RexCall call) {
            return call(call, guard);
        } else if (expression instanceof RexLiteral || expression instanceof RexDynamicParam) {
            return expression;
        }
        throw Importer.unsupported("the expression " + expression);
    }

    private RexNode call(RexCall call, @Nullable Guard outer) {
        List<RexNode> operands = new ArrayList<>(call.operands.size());
        Guard guard = outer;
        for (RexNode operand : call.operands) {
            int position = operands.size();
            boolean caseResult = call.getKind() == SqlKind.CASE && position % 2 == 1;
            RexNode translated = translate(
                    operand,
                    caseResult ? new Guard(guard, operands.get(position - 1), SqlStdOperatorTable.IS_TRUE) : guard);
            operands.add(translated);
            guard = switch (call.getKind()) {
                case AND -> new Guard(guard, translated, SqlStdOperatorTable.IS_NOT_FALSE);
                case OR -> new Guard(guard, translated, SqlStdOperatorTable.IS_NOT_TRUE);
                case COALESCE -> new Guard(guard, translated, SqlStdOperatorTable.IS_NULL);
                case CASE ->
                    caseResult ? new Guard(guard, operands.get(position - 1), SqlStdOperatorTable.IS_NOT_TRUE) : guard;
                default -> guard;
            };
        }
        // Equal tests must be equal objects wherever they stand, so their nullability waits until export.
        return CalciteEvaluator.isStructural(call)
                ? context.rex.call(call.getType(), call.getOperator(), operands)
                : call.clone(call.getType(), operands);
    }

    private RexNode condition(@Nullable Guard last) {
        Deque<RexNode> tests = new ArrayDeque<>();
        for (Guard guard = last; guard != null; guard = guard.earlier) {
            if (!Hazards.isVolatile(guard.term)) {
                tests.addFirst(context.rex.test(guard.test, guard.term));
            }
        }
        return context.simplifier.value(context.rex.and(List.copyOf(tests)), column -> false);
    }

    private RexNode subquery(RexSubQuery subquery, @Nullable Guard guard) {
        List<RexNode> operands =
                subquery.operands.stream().map(each -> translate(each, guard)).toList();
        Relation query = importer.relation(subquery.rel);
        Subqueries subqueries = new Subqueries(context, () -> condition(guard), attachment -> {
            attachments.add(attachment);
            steps.add(plan -> new DependentJoins(context).simplify(attachment.over(plan)));
            windows.clear();
        });
        return switch (subquery.getKind()) {
            case SCALAR_QUERY -> subqueries.scalar(query);
            case EXISTS -> subqueries.exists(query);
            case IN -> subqueries.compareWithAny(operands, SqlStdOperatorTable.EQUALS, query);
            case SOME -> {
                SqlKind comparison = ((SqlQuantifyOperator) subquery.getOperator()).comparisonKind;
                yield subqueries.compareWithAny(operands, RelOptUtil.op(comparison, subquery.getOperator()), query);
            }
            default -> throw Importer.unsupported("a subquery of kind " + subquery.getKind());
        };
    }

    private RexNode window(RexOver over) {
        RexWindow window = over.getWindow();
        List<Ordering> order = window.orderKeys.stream()
                .map(key -> new Ordering(simple(key.left), key.getDirection(), key.getNullDirection()))
                .toList();
        WindowKeys keys =
                new WindowKeys(window.partitionKeys.stream().map(this::simple).toList(), order);
        List<RexNode> arguments = over.operands.stream().map(this::simple).toList();
        List<Over.Call> calls = windows.computeIfAbsent(keys, absent -> {
            List<Over.Call> list = new ArrayList<>();
            steps.add(plan -> {
                boolean numbersInput = keys.order.isEmpty()
                        && list.stream().allMatch(call -> call.function().getKind() == SqlKind.ROW_NUMBER);
                return new Over(plan, keys.partition, numbersInput ? Order.of(plan) : keys.order, list);
            });
            return list;
        });
        SqlAggFunction function = over.getAggOperator();
        Over.Frame frame = new Over.Frame(
                window.isRows(), bound(window.getLowerBound()), bound(window.getUpperBound()), window.getExclude());
        Function<Column, Over.Call> call =
                column -> new Over.Call(column, function, arguments, over.isDistinct(), over.ignoreNulls(), frame);
        for (Over.Call existing : calls) {
            if (existing.equals(call.apply(existing.column()))
                    && arguments.stream().noneMatch(Hazards::isVolatile)) {
                return existing.column();
            }
        }
        Column column = context.columns.create(
                function.getName().toLowerCase(Locale.ROOT),
                over.getType(),
                Over.counts(function) ? new Column.Counted() : null);
        calls.add(call.apply(column));
        return column;
    }

    private RexWindowBound bound(RexWindowBound bound) {
        if (bound.getOffset() == null) {
            return bound;
        }
        RexNode offset = simple(bound.getOffset());
        if (!Columns.noneIn(offset)) {
            throw Importer.unsupported("a window frame offset that is not constant");
        }
        return bound.isPreceding() ? RexWindowBounds.preceding(offset) : RexWindowBounds.following(offset);
    }

    RexNode simple(RexNode expression) {
        return context.simplifier.value(translate(expression), column -> false);
    }
}
