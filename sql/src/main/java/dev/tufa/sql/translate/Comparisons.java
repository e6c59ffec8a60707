package dev.tufa.sql.translate;

import dev.tufa.functions.Calls;
import dev.tufa.functions.Coercions;
import dev.tufa.functions.Constants;
import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import dev.tufa.sql.tree.OperatorCall;
import dev.tufa.sql.tree.Syntax;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;

/** The predicates that reduce to comparisons. Each works on rows; a plain value is a row of one. */
record Comparisons(Expressions expressions) {
    static boolean comparesRows(OperatorCall call) {
        return call.operandCount() == 2 && (isRow(call.operand(0)) || isRow(call.operand(1)));
    }

    private static boolean isRow(SqlNode node) {
        return node.getKind() == SqlKind.ROW;
    }

    /** The fields of a row, with those of inner rows spliced in. */
    static List<SqlNode> fieldsOf(SqlNode node) {
        if (!isRow(node)) {
            return List.of(node);
        }
        List<SqlNode> fields = new ArrayList<>();
        ((SqlCall) node).getOperandList().forEach(field -> fields.addAll(fieldsOf(field)));
        return fields;
    }

    List<RexNode> row(SqlNode node) {
        return expressions.translateAll(fieldsOf(node));
    }

    RexNode compareRows(OperatorCall call) {
        return compare(call.symbol(), rowOrSubquery(call.operand(0)), rowOrSubquery(call.operand(1)));
    }

    private List<RexNode> rowOrSubquery(SqlNode node) {
        return node.getKind() == SqlKind.SCALAR_QUERY ? new Subqueries(expressions).row((SqlCall) node) : row(node);
    }

    RexNode nullTest(SqlCall call) {
        return Logic.and(row(call.operand(0)).stream()
                .map(field -> Logic.test(call.getOperator(), field))
                .toList());
    }

    RexNode between(SqlCall call) {
        List<RexNode> value = row(call.operand(0));
        List<RexNode> low = row(call.operand(1));
        List<RexNode> high = row(call.operand(2));
        RexNode within = within(value, low, high);
        return call.getOperator() == SqlStdOperatorTable.SYMMETRIC_BETWEEN
                ? Logic.or(within, within(value, high, low))
                : within;
    }

    private static RexNode within(List<RexNode> value, List<RexNode> first, List<RexNode> last) {
        return Logic.and(compare(">=", value, first), compare("<=", value, last));
    }

    RexNode inList(SqlCall call) {
        List<RexNode> value = row(call.operand(0));
        List<SqlNode> candidates = Util.skip(call.getOperandList());
        List<RexNode> equalities = new ArrayList<>();
        if (isRow(call.operand(0))) {
            candidates.forEach(candidate -> equalities.add(compare("=", value, row(candidate))));
            return Logic.or(equalities);
        }
        value.addAll(expressions.translateAll(candidates));
        List<RexNode> alike = inOneType(value);
        Util.skip(alike).forEach(candidate -> equalities.add(Calls.operator("=", alike.get(0), candidate)));
        return Logic.or(equalities);
    }

    /** As in PostgreSQL, a list whose values have no common type is compared pair by pair. */
    private static List<RexNode> inOneType(List<RexNode> values) {
        try {
            return Coercions.comparable(values);
        } catch (TufaException e) {
            return values;
        }
    }

    /** A period's ends, in order. If one is NULL the other is the start, and the end is NULL. */
    private record Period(RexNode start, RexNode end) {}

    RexNode overlaps(SqlCall call) {
        Period a = period(call.operand(0));
        Period b = period(call.operand(1));
        return Logic.choice(
                List.of(
                        Calls.operator(">", a.start, b.start),
                        Calls.operator("<", a.start, b.start),
                        Calls.operator("=", a.start, b.start)),
                List.of(
                        endsAfterPartOf(b, a),
                        endsAfterPartOf(a, b),
                        Logic.and(Calls.operator(">=", a.end, b.start), Calls.operator(">=", b.end, a.start)),
                        Constants.unknown(null)));
    }

    private static RexNode endsAfterPartOf(Period earlier, Period later) {
        return Logic.or(Calls.operator("<", later.start, earlier.end), Calls.operator("<", later.end, earlier.end));
    }

    private Period period(SqlNode node) {
        List<RexNode> ends = row(node);
        if (ends.size() != 2) {
            throw new TufaException(SqlState.SYNTAX_ERROR, "each side of OVERLAPS must be a pair of values");
        }
        RexNode from = ends.get(0);
        RexNode to =
                SqlTypeUtil.isInterval(ends.get(1).getType()) ? Calls.operator("+", from, ends.get(1)) : ends.get(1);
        RexNode end = Logic.choice(
                List.of(Calls.operator(">", from, to), Calls.operator("<=", from, to)),
                List.of(from, to, Constants.unknown(null)));
        return new Period(Calls.function("least", List.of(from, to)), end);
    }

    private static RexNode compare(String symbol, List<RexNode> left, List<RexNode> right) {
        if (left.size() != right.size()) {
            throw new TufaException(SqlState.SYNTAX_ERROR, "unequal number of entries in row expressions");
        }
        return switch (symbol) {
            case "=", Syntax.NOT_DISTINCT -> Logic.and(pairwise(symbol, left, right));
            case "<>", Syntax.IS_DISTINCT -> Logic.or(pairwise(symbol, left, right));
            case "<", "<=", ">", ">=" -> lexicographic(symbol, left, right);
            default ->
                throw new TufaException(SqlState.UNDEFINED_FUNCTION, "operator " + symbol + " does not apply to rows");
        };
    }

    private static List<RexNode> pairwise(String symbol, List<RexNode> left, List<RexNode> right) {
        List<RexNode> comparisons = new ArrayList<>();
        for (int i = 0; i < left.size(); i++) {
            comparisons.add(Calls.operator(symbol, left.get(i), right.get(i)));
        }
        return comparisons;
    }

    private static RexNode lexicographic(String symbol, List<RexNode> left, List<RexNode> right) {
        RexNode result = Calls.operator(symbol, Util.last(left), Util.last(right));
        for (int i = left.size() - 2; i >= 0; i--) {
            result = Logic.or(
                    Calls.operator(symbol.substring(0, 1), left.get(i), right.get(i)),
                    Logic.and(Calls.operator("=", left.get(i), right.get(i)), result));
        }
        return result;
    }
}
