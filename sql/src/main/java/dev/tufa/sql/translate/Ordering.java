package dev.tufa.sql.translate;

import dev.tufa.functions.Calls;
import dev.tufa.functions.Coercions;
import dev.tufa.functions.Constants;
import dev.tufa.functions.Types;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.sql.tree.Select;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Applies DISTINCT ON, ORDER BY, OFFSET and LIMIT to a query's outputs. It may leave extra columns after them. */
final class Ordering {
    private final Expressions expressions;
    private final Nodes nodes;
    private final Select select;
    private final List<SortKey> order;
    private final List<RexNode> distinctOn;
    private RelNode plan;

    /** The keys are references to the outputs. They are retyped here, as grouping may have made those nullable. */
    Ordering(Expressions expressions, Select select, RelNode outputs, List<SortKey> order, List<RexNode> distinctOn) {
        this.expressions = expressions;
        this.nodes = expressions.translation().nodes;
        this.select = select;
        this.plan = outputs;
        this.order =
                order.stream().map(key -> key.on(retyped(key.value(), outputs))).toList();
        this.distinctOn = distinctOn.stream().map(key -> retyped(key, outputs)).toList();
    }

    private static RexNode retyped(RexNode reference, RelNode outputs) {
        return RexInputRef.of(((RexInputRef) reference).getIndex(), outputs.getRowType());
    }

    RelNode apply() {
        if (!distinctOn.isEmpty()) {
            keepFirstOfEach();
        }
        RelCollation collation = SortKey.collation(order, key -> ((RexInputRef) key).getIndex());
        RexNode offset = count(select.getOffset(), "OFFSET", SqlState.INVALID_ROW_COUNT_IN_OFFSET);
        RexNode fetch = count(select.getFetch(), "LIMIT", SqlState.INVALID_ROW_COUNT_IN_LIMIT);
        if (select.withTies() && order.isEmpty()) {
            throw new TufaException(SqlState.SYNTAX_ERROR, "WITH TIES cannot be specified without ORDER BY clause");
        }
        if (!select.withTies() && fitsSort(offset) && fitsSort(fetch)) {
            return nodes.sort(plan, collation, offset, fetch);
        }
        keepByNumber(offset, fetch);
        return nodes.sort(plan, collation, null, null);
    }

    private void keepFirstOfEach() {
        Set<RexNode> unsorted = new HashSet<>(distinctOn);
        for (SortKey key : order) {
            unsorted.remove(key.value());
            if (!unsorted.isEmpty() && !distinctOn.contains(key.value())) {
                throw expressions
                        .translation()
                        .error(
                                select.distinctOn().get(0),
                                SqlState.INVALID_COLUMN_REFERENCE,
                                "SELECT DISTINCT ON expressions must match initial ORDER BY expressions");
            }
        }
        List<SortKey> within =
                order.stream().filter(key -> !distinctOn.contains(key.value())).toList();
        keepWhere(Calls.operator("=", WindowCalls.ranking("row_number", distinctOn, within), Constants.integer(1)));
    }

    /** Null stands for no clause, as NULL does. */
    private @Nullable RexNode count(@Nullable SqlNode node, String clause, SqlState ifNegative) {
        if (node == null) {
            return null;
        }
        RexNode given = expressions.withAliases(null).translate(node);
        if (given instanceof RexDynamicParam && SqlTypeUtil.isIntType(given.getType())) {
            return given;
        }
        RexNode count =
                Evaluation.folded(expressions.translation().at(node, () -> Coercions.assignment(given, Types.BIGINT)));
        if (count instanceof RexLiteral literal) {
            Long value = literal.getValueAs(Long.class);
            if (value != null && value < 0) {
                throw expressions.translation().error(node, ifNegative, clause + " must not be negative");
            }
            return value == null ? null : literal;
        }
        return count;
    }

    private static boolean fitsSort(@Nullable RexNode count) {
        return count == null || count instanceof RexLiteral || count instanceof RexDynamicParam;
    }

    /** Ties, and counts known only at run time, are beyond a Sort; numbering the rows covers them. */
    private void keepByNumber(@Nullable RexNode offset, @Nullable RexNode fetch) {
        RexNode zero = Constants.integer(0);
        RexNode skipped = offset == null ? zero : Calls.function("coalesce", List.of(offset, zero));
        RexNode number = WindowCalls.ranking("row_number", List.of(), order);
        RexNode wanted = offset == null ? Constants.bool(true) : Calls.operator(">", number, skipped);
        if (fetch != null) {
            RexNode place = select.withTies() ? WindowCalls.ranking("rank", List.of(), order) : number;
            RexNode inLimit = Calls.operator("<=", offset == null ? place : Calls.operator("-", place, skipped), fetch);
            inLimit = fetch instanceof RexLiteral ? inLimit : Logic.test(SqlStdOperatorTable.IS_NOT_FALSE, inLimit);
            wanted = offset == null ? inLimit : Logic.and(wanted, inLimit);
        }
        keepWhere(wanted);
    }

    private void keepWhere(RexNode conditionOnWindows) {
        Staging staging = new Staging(nodes, plan, List.of(conditionOnWindows));
        staging.computeWindows();
        plan = nodes.filter(staging.input(), staging.expressions().get(0));
    }
}
