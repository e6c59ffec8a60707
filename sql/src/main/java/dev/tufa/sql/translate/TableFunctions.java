package dev.tufa.sql.translate;

import dev.tufa.functions.Calls;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.sql.translate.FromClause.Source;
import dev.tufa.sql.tree.FunctionCall;
import dev.tufa.sql.tree.Syntax;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** The functions of one FROM item, such as {@code unnest(a, b)} or {@code generate_series(1, 9)}. */
final class TableFunctions {
    private final FromClause from;
    private final Nodes nodes;
    private final SqlNode item;
    private final boolean ordinality;
    private final List<RexNode> calls = new ArrayList<>();
    private final List<String> names = new ArrayList<>();

    /** The calls read the frame's columns from {@code start} on as their input, and earlier ones by correlation. */
    TableFunctions(FromClause from, SqlNode item, int start) {
        this.from = from;
        this.nodes = from.translation().nodes;
        this.item = item;
        SqlCall functions = (SqlCall) SqlUtil.stripAs(item);
        this.ordinality = functions.getOperator() == SqlStdOperatorTable.UNNEST_WITH_ORDINALITY;
        Translation translation = from.translation();
        Expressions expressions = new Expressions(
                translation, from.frame(), translation.validator.getJoinScope(functions), Clause.FROM, start, null);
        for (SqlNode function : functions.getOperandList()) {
            if (function instanceof FunctionCall call && call.name().equals("unnest")) {
                call.getOperandList()
                        .forEach(array -> add(expressions, Syntax.function("unnest", call.getParserPosition(), array)));
            } else {
                add(expressions, function);
            }
        }
        String alias = FromClause.alias(item);
        if (calls.size() == 1 && alias != null) {
            names.set(0, alias);
        }
        if (ordinality) {
            names.add("ordinality");
        }
    }

    /** A scalar function gives one row. */
    private void add(Expressions expressions, SqlNode function) {
        RexNode value = expressions.typed(function);
        RexNode call = Calls.isSetReturning(value)
                ? value
                : Calls.function("unnest", List.of(Calls.function("array", List.of(value))));
        if (Staging.holdsSetFunction(((RexCall) call).operands)) {
            throw new TufaException(
                    SqlState.FEATURE_NOT_SUPPORTED, "set-returning functions must appear at top level of FROM");
        }
        calls.add(call);
        names.add(ColumnNames.of(function));
    }

    boolean readsInput() {
        return nodes.readsInput(calls);
    }

    /** The calls' rows by themselves. */
    Source alone() {
        return over(nodes.oneRow(), 0);
    }

    /** The calls' rows, each after the first {@code kept} columns of the input row that it came from. */
    Source over(RelNode input, int kept) {
        RelNode unnest = new Staging(nodes, input, calls).unnest(ordinality);
        List<RexNode> columns = Nodes.columns(unnest, 0, kept);
        columns.addAll(Nodes.columns(unnest, Nodes.width(unnest) - names.size(), Nodes.width(unnest)));
        List<String> allNames =
                new ArrayList<>(input.getRowType().getFieldNames().subList(0, kept));
        allNames.addAll(names);
        RelNode plan = nodes.plainProject(unnest, columns, allNames);
        int start = from.frame().width();
        return new Source(
                plan,
                start,
                from.define(item, new Relation(plan, names), kept, List.of()).columns());
    }
}
