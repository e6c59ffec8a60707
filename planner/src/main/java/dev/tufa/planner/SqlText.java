package dev.tufa.planner;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.BoundType;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import dev.tufa.spi.rex.Literals;
import dev.tufa.traits.Traits;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUnknownAs;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.NlsString;
import org.apache.calcite.util.Sarg;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Writes expressions as a person would in SQL, with column names. It is for reading, not for parsing back. */
final class SqlText {
    /** Longer lists are cut short. */
    private static final int MAX_ITEMS = 20;

    private static final int OR = 1;
    private static final int AND = 2;
    private static final int NOT = 3;
    private static final int COMPARISON = 4;
    private static final int SUM = 5;
    private static final int PRODUCT = 6;
    private static final int ATOM = 7;

    private record Text(String text, int precedence) {
        String within(int outer) {
            return precedence < outer ? "(" + text + ")" : text;
        }
    }

    private final List<String> columns;
    private final Map<CorrelationId, List<String>> outerColumns;

    SqlText(List<String> columns, Map<CorrelationId, List<String>> outerColumns) {
        this.columns = columns;
        this.outerColumns = outerColumns;
    }

    String column(int index) {
        return columns.get(index);
    }

    String columns(List<Integer> indexes) {
        return list(indexes, ", ", this::column);
    }

    String of(RexNode expression) {
        return text(expression).text();
    }

    String of(List<? extends RexNode> expressions) {
        return list(expressions, ", ", this::of);
    }

    /** An expression that can stand next to any operator. */
    String operand(RexNode expression) {
        return text(expression).within(ATOM);
    }

    /** An expression that can follow AND. */
    String conjunct(RexNode expression) {
        return text(expression).within(AND);
    }

    /** Mentions where NULLs go only if that is not PostgreSQL's default. */
    String order(RelCollation order) {
        return list(order.getFieldCollations(), ", ", key -> {
            boolean descending = key.getDirection().isDescending();
            boolean usual = descending == Traits.nullsFirst(key);
            return column(key.getFieldIndex())
                    + (descending ? " DESC" : "")
                    + (usual ? "" : " NULLS " + key.nullDirection);
        });
    }

    String aggregate(AggregateCall call) {
        boolean star = call.getArgList().isEmpty() && call.getAggregation().getKind() == SqlKind.COUNT;
        return name(call.getAggregation())
                + (call.isDistinct() ? "(DISTINCT " : "(")
                + (star ? "*" : columns(call.getArgList()))
                + (call.getCollation().getFieldCollations().isEmpty() ? "" : " ORDER BY " + order(call.getCollation()))
                + ")"
                + (call.hasFilter() ? " FILTER (WHERE " + column(call.filterArg) + ")" : "");
    }

    static <T> String list(Collection<T> items, String separator, Function<T, String> format) {
        String shown = items.stream().limit(MAX_ITEMS).map(format).collect(Collectors.joining(separator));
        return items.size() <= MAX_ITEMS ? shown : shown + separator + "... " + (items.size() - MAX_ITEMS) + " more";
    }

    static String name(SqlOperator operator) {
        return operator.getKind() == SqlKind.SUM0 ? "sum0" : operator.getName().toLowerCase(Locale.ROOT);
    }

    private Text text(RexNode expression) {
        if (expression instanceof RexCall call) {
            return call(call);
        }
        return new Text(atom(expression), ATOM);
    }

    private String atom(RexNode expression) {
        if (expression instanceof RexInputRef column) {
            return column(column.getIndex());
        } else if (expression instanceof RexLiteral literal) {
            return literal(literal);
        } else if (expression instanceof RexDynamicParam parameter) {
            return "?" + (parameter.getIndex() + 1);
        } else if (expression instanceof RexFieldAccess access) {
            List<String> outer = access.getReferenceExpr() instanceof RexCorrelVariable variable
                    ? outerColumns.get(variable.id)
                    : null;
            return outer == null
                    ? operand(access.getReferenceExpr()) + "."
                            + access.getField().getName()
                    : "outer." + outer.get(access.getField().getIndex());
        }
        return expression.toString();
    }

    private Text call(RexCall call) {
        List<RexNode> operands = call.getOperands();
        if (call instanceof RexSubQuery) {
            String test =
                    call.isA(SqlKind.SCALAR_QUERY) ? "" : call.getOperator().getName() + " ";
            return operands.isEmpty()
                    ? new Text(test + "(subquery)", ATOM)
                    : new Text("(" + of(operands) + ") " + test + "(subquery)", COMPARISON);
        }
        String symbol = call.getOperator().getName();
        return switch (call.getKind()) {
            case OR -> new Text(list(operands, " OR ", operand -> text(operand).within(NOT)), OR);
            case AND -> new Text(list(operands, " AND ", this::conjunct), AND);
            case NOT -> new Text("NOT " + text(operands.get(0)).within(ATOM), NOT);
            case PLUS, CHECKED_PLUS, MINUS, CHECKED_MINUS -> infix(operands, symbol, SUM);
            case TIMES, CHECKED_TIMES, DIVIDE, CHECKED_DIVIDE -> infix(operands, symbol, PRODUCT);
            case MOD -> infix(operands, "%", PRODUCT);
            case LIKE -> infix(operands, symbol, COMPARISON);
            case MINUS_PREFIX, CHECKED_MINUS_PREFIX -> new Text("-" + operand(operands.get(0)), PRODUCT);
            case CAST -> new Text("CAST(" + of(operands.get(0)) + " AS " + type(call.getType()) + ")", ATOM);
            case CASE -> new Text(caseText(operands), ATOM);
            case SEARCH -> search(operands.get(0), (RexLiteral) operands.get(1));
            default -> {
                SqlSyntax syntax = call.getOperator().getSyntax();
                if (syntax == SqlSyntax.POSTFIX) {
                    yield new Text(text(operands.get(0)).within(SUM) + " " + symbol, COMPARISON);
                }
                boolean symbolic = syntax == SqlSyntax.BINARY || !Character.isJavaIdentifierStart(symbol.charAt(0));
                yield symbolic && operands.size() == 2
                        ? infix(operands, symbol, COMPARISON)
                        : new Text(name(call.getOperator()) + "(" + of(operands) + ")", ATOM);
            }
        };
    }

    private Text infix(List<RexNode> operands, String symbol, int precedence) {
        String left = text(operands.get(0)).within(Math.max(precedence, SUM));
        return new Text(left + " " + symbol + " " + text(operands.get(1)).within(precedence + 1), precedence);
    }

    private String caseText(List<RexNode> operands) {
        String branches = list(
                Lists.partition(Util.skipLast(operands), 2),
                " ",
                branch -> "WHEN " + of(branch.get(0)) + " THEN " + of(branch.get(1)));
        return "CASE " + branches + " ELSE " + of(Util.last(operands)) + " END";
    }

    private Text search(RexNode needle, RexLiteral argument) {
        Sarg<?> sarg = requireNonNull(argument.getValueAs(Sarg.class));
        String subject = text(needle).within(SUM);
        Text ranges = ranges(subject, sarg);
        return sarg.nullAs == RexUnknownAs.TRUE
                ? new Text(ranges.within(NOT) + " OR " + subject + " IS NULL", OR)
                : ranges;
    }

    private static <C extends Comparable<C>> Text ranges(String subject, Sarg<C> sarg) {
        if (sarg.isPoints() || sarg.isComplementedPoints()) {
            Set<Range<C>> points = (sarg.isPoints() ? sarg.rangeSet : sarg.rangeSet.complement()).asRanges();
            String values = list(points, ", ", point -> value(point.lowerEndpoint()));
            return new Text(subject + (sarg.isPoints() ? " IN (" : " NOT IN (") + values + ")", COMPARISON);
        }
        return new Text(list(sarg.rangeSet.asRanges(), " OR ", range -> range(subject, range)), OR);
    }

    private static String range(String subject, Range<?> range) {
        List<String> bounds = new ArrayList<>();
        if (range.hasLowerBound()) {
            bounds.add(subject
                    + (range.lowerBoundType() == BoundType.CLOSED ? " >= " : " > ")
                    + value(range.lowerEndpoint()));
        }
        if (range.hasUpperBound()) {
            bounds.add(subject
                    + (range.upperBoundType() == BoundType.CLOSED ? " <= " : " < ")
                    + value(range.upperEndpoint()));
        }
        return String.join(" AND ", bounds);
    }

    private static String literal(RexLiteral literal) {
        return switch (literal.getTypeName()) {
            case DATE, TIME, TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                literal.isNull()
                        ? "NULL"
                        : value(Literals.wrap(requireNonNull(Literals.value(literal)), literal.getType()));
            default -> value(literal.getValue());
        };
    }

    private static String value(@Nullable Object value) {
        if (value == null) {
            return "NULL";
        } else if (value instanceof BigDecimal number) {
            return number.toPlainString();
        } else if (value instanceof Number || value instanceof Boolean || value instanceof Enum<?>) {
            return value.toString();
        }
        String text = value instanceof NlsString string ? string.getValue() : value.toString();
        return "'" + text.replace("'", "''").replace("\n", "\\n") + "'";
    }

    private static String type(RelDataType type) {
        String name =
                type.getSqlTypeName() == SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE ? "TIMESTAMPTZ" : type.toString();
        return name.toLowerCase(Locale.ROOT);
    }
}
