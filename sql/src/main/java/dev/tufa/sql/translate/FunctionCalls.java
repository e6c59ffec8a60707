package dev.tufa.sql.translate;

import static java.util.Objects.requireNonNullElse;

import dev.tufa.functions.Calls;
import dev.tufa.functions.Calls.Aggregation;
import dev.tufa.functions.Coercions;
import dev.tufa.functions.Constants;
import dev.tufa.functions.Types;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.sql.tree.FunctionCall;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Translates a call by name, after checking that its clauses and its place suit its kind of function. */
record FunctionCalls(Expressions expressions, FunctionCall call) {
    private static final List<String> INTERVAL_PARTS =
            List.of("years", "months", "weeks", "days", "hours", "mins", "secs");

    RexNode translate() {
        Calls.Kind kind = call.name().equals("grouping") ? Calls.Kind.AGGREGATE : Calls.kind(call.name());
        if (kind == null || kind == Calls.Kind.SCALAR || kind == Calls.Kind.SET_RETURNING) {
            return scalar();
        }
        FunctionCall.Clauses clauses = call.clauses();
        boolean withinGroup = !clauses.withinGroup().isEmpty();
        if (withinGroup && kind == Calls.Kind.WINDOW) {
            throw new TufaException(SqlState.FEATURE_NOT_SUPPORTED, call.name() + " WITHIN GROUP is not supported");
        }
        if (withinGroup != (kind == Calls.Kind.ORDERED_SET)) {
            throw misused(withinGroup ? "cannot have WITHIN GROUP" : "needs WITHIN GROUP");
        }
        if (call.name().equals("count") && call.operandCount() == 0 && !clauses.star()) {
            throw misused("needs an argument or *");
        }
        if (clauses.over() != null) {
            return new WindowCalls(expressions, call).translate(clauses.over(), kind);
        }
        if (kind == Calls.Kind.WINDOW) {
            throw misused("needs an OVER clause");
        }
        return aggregate();
    }

    private RexNode scalar() {
        RexNode result = Calls.function(call.name().equals("position") ? "strpos" : call.name(), scalarArguments());
        if (!call.clauses().equals(FunctionCall.Clauses.NONE)) {
            throw misused("is neither an aggregate nor a window function");
        }
        if (Calls.isSetReturning(result) && !expressions.clause().allowsSetFunctions()) {
            throw new TufaException(
                    SqlState.FEATURE_NOT_SUPPORTED, expressions.clause().forbids("set-returning functions"));
        }
        expressions.translation().nodes.noteCall(result);
        return result;
    }

    /** {@code make_interval} is the one function that people call with named arguments. */
    private List<RexNode> scalarArguments() {
        if (!call.name().equals("make_interval") || call.operandCount() > INTERVAL_PARTS.size()) {
            return expressions.translateAll(call.getOperandList());
        }
        List<RexNode> parts = new ArrayList<>(Collections.nCopies(INTERVAL_PARTS.size(), Constants.integer(0)));
        for (int i = 0; i < call.operandCount(); i++) {
            SqlNode argument = call.operand(i);
            int position = i;
            if (argument instanceof SqlCall named && named.getKind() == SqlKind.ARGUMENT_ASSIGNMENT) {
                String name = named.<SqlIdentifier>operand(1).getSimple();
                position = INTERVAL_PARTS.indexOf(name);
                if (position < 0) {
                    throw new TufaException(
                            SqlState.UNDEFINED_FUNCTION, "make_interval has no argument \"" + name + "\"");
                }
                argument = named.operand(0);
            }
            parts.set(position, expressions.translate(argument));
        }
        return parts;
    }

    /** An aggregate belongs to the innermost query whose columns it reads. */
    private RexNode aggregate() {
        Translation translation = expressions.translation();
        Frame frame = expressions.frame();
        Expressions inner = expressions.in(Clause.AGGREGATE_ARGUMENT);
        if (translation.probe != null) {
            return Probe.standIn(parts(inner).aggregation().type());
        }
        Frame owner = frame.depth() > 1 ? probeOwner(inner) : frame;
        Clause clause = owner == frame ? expressions.clause() : owner.clauseOfSubquery();
        if (!clause.followsGrouping()) {
            throw new TufaException(SqlState.GROUPING_ERROR, clause.forbids("aggregate functions"));
        }
        if (owner != frame) {
            Expressions outer = new Expressions(translation, owner, expressions.scope(), Clause.AGGREGATE_ARGUMENT);
            return owner.groupedFromInside(owner.grouping().add(parts(outer)));
        }
        if (!call.clauses().withinGroup().isEmpty()) {
            expressions.translateAll(call.getOperandList()).forEach(frame.grouping()::requireGrouped);
        }
        return frame.grouping().add(parts(inner));
    }

    private Frame probeOwner(Expressions inner) {
        Probe probe = new Probe(inner.frame());
        inner.translation().probe = probe;
        parts(inner);
        inner.translation().probe = null;
        return requireNonNullElse(probe.innermost(), inner.frame());
    }

    private Grouping.Call parts(Expressions inner) {
        FunctionCall.Clauses clauses = call.clauses();
        List<RexNode> arguments = arguments(inner, call);
        List<SortKey> order = SortKey.translate(clauses.orderBy(), inner::typed);
        if (clauses.distinct() && !order.stream().allMatch(key -> arguments.contains(key.value()))) {
            throw new TufaException(
                    SqlState.INVALID_COLUMN_REFERENCE,
                    "in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list");
        }
        RexNode filter = clauses.filter() == null
                ? null
                : Logic.test(SqlStdOperatorTable.IS_TRUE, inner.condition(clauses.filter(), "FILTER"));
        return new Grouping.Call(resolve(inner, arguments), clauses.distinct(), filter, order);
    }

    static List<RexNode> arguments(Expressions inner, FunctionCall call) {
        if (call.name().equals("count")
                && call.operandCount() == 1
                && call.operand(0).getKind() == SqlKind.ROW) {
            // A row is never NULL, and rows are distinct just when the arrays of their fields' texts are.
            List<RexNode> fields = new Comparisons(inner).row(call.operand(0));
            fields.replaceAll(field -> Coercions.explicit(field, Types.TEXT));
            return List.of(Calls.function("array", fields));
        }
        return inner.translateAll(call.getOperandList());
    }

    private Aggregation resolve(Expressions inner, List<RexNode> arguments) {
        if (call.name().equals("grouping")) {
            List<RexNode> keys = arguments.stream().map(Coercions::resolved).toList();
            return new Aggregation(SqlStdOperatorTable.GROUPING, keys, Types.INTEGER);
        }
        List<SortKey> within = SortKey.translate(call.clauses().withinGroup(), inner::typed);
        if (within.size() > 1) {
            throw new TufaException(SqlState.UNDEFINED_FUNCTION, call.name() + " takes one sort key in WITHIN GROUP");
        }
        return within.isEmpty()
                ? Calls.aggregate(call.name(), arguments)
                : Calls.orderedSet(
                        call.name(),
                        arguments,
                        within.get(0).value(),
                        within.get(0).descending());
    }

    private TufaException misused(String problem) {
        return new TufaException(SqlState.WRONG_OBJECT_TYPE, "function " + call.name() + " " + problem);
    }
}
