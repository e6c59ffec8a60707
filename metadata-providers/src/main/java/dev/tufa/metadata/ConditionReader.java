package dev.tufa.metadata;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.tufa.spi.Evaluator;
import dev.tufa.spi.rex.Literals;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUnknownAs;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Sarg;
import org.jspecify.annotations.Nullable;

/** Reads a predicate as a {@link Condition}. */
final class ConditionReader {
    private final Evaluator evaluator;

    ConditionReader(Evaluator evaluator) {
        this.evaluator = evaluator;
    }

    Condition read(RexNode predicate) {
        return read(predicate, false);
    }

    private Condition read(RexNode node, boolean negated) {
        if (node instanceof RexLiteral literal) {
            boolean holds = negated ? literal.isAlwaysFalse() : literal.isAlwaysTrue();
            return holds ? new Condition.All(List.of()) : new Condition.Any(List.of());
        }
        if (node instanceof RexInputRef ref) {
            return new Condition.In(ref.getIndex(), ValueSet.comparing(SqlKind.EQUALS, Point.of(negated ? 0 : 1)));
        }
        Condition known = node instanceof RexCall call ? readCall(call, negated) : null;
        return known == null ? new Condition.Other(node, negated) : known;
    }

    private @Nullable Condition readCall(RexCall call, boolean negated) {
        List<RexNode> operands = call.getOperands();
        return switch (call.getKind()) {
            case AND, OR -> combine(operands, negated, call.isA(SqlKind.AND) != negated);
            case NOT -> read(operands.get(0), !negated);
            case IS_TRUE, IS_FALSE -> test(operands.get(0), call.isA(SqlKind.IS_FALSE), negated);
            case IS_NOT_TRUE, IS_NOT_FALSE -> test(operands.get(0), call.isA(SqlKind.IS_NOT_FALSE), !negated);
            case IS_NULL, IS_NOT_NULL ->
                in(operands.get(0), call.isA(SqlKind.IS_NULL) != negated ? ValueSet.ONLY_NULL : ValueSet.NOT_NULL);
            case SEARCH -> search(operands.get(0), (RexLiteral) operands.get(1), negated);
            case EQUALS,
                    NOT_EQUALS,
                    LESS_THAN,
                    LESS_THAN_OR_EQUAL,
                    GREATER_THAN,
                    GREATER_THAN_OR_EQUAL,
                    IS_DISTINCT_FROM,
                    IS_NOT_DISTINCT_FROM -> {
                SqlKind kind = negated ? call.getKind().negateNullSafe() : call.getKind();
                yield column(operands.get(0)) != null
                        ? compare(operands.get(0), kind, operands.get(1))
                        : compare(operands.get(1), kind.reverse(), operands.get(0));
            }
            default -> null;
        };
    }

    /** An operand is true, or else false; when negated, it is anything else, null included. */
    private Condition test(RexNode operand, boolean isFalse, boolean negated) {
        Condition holds = read(operand, isFalse);
        if (!negated) {
            return holds;
        }
        return holds instanceof Condition.In in
                ? new Condition.In(in.column(), in.values().others(!in.values().hasNull()))
                : new Condition.Other(operand, !isFalse);
    }

    private Condition combine(List<RexNode> operands, boolean negated, boolean all) {
        Map<Integer, List<ValueSet>> byColumn = new LinkedHashMap<>();
        List<Condition> others = new ArrayList<>();
        for (RexNode operand : operands) {
            Condition read = read(operand, negated);
            for (Condition part : all ? read.conjuncts() : List.of(read)) {
                if (part instanceof Condition.In in) {
                    byColumn.computeIfAbsent(in.column(), column -> new ArrayList<>())
                            .add(in.values());
                } else {
                    others.add(part);
                }
            }
        }
        List<Condition> parts = new ArrayList<>();
        byColumn.forEach((column, sets) -> parts.add(new Condition.In(
                column, all ? sets.stream().reduce(ValueSet.ALL, ValueSet::and) : ValueSet.anyOf(sets))));
        parts.addAll(others);
        return parts.size() == 1 ? parts.get(0) : all ? new Condition.All(parts) : new Condition.Any(parts);
    }

    private @Nullable Condition compare(RexNode operand, SqlKind comparison, RexNode other) {
        RexInputRef column = column(operand);
        if (column == null || other instanceof RexInputRef) {
            return null;
        }
        RexLiteral constant = other instanceof RexLiteral literal ? literal : evaluator.fold(other);
        Object value = constant == null ? null : evaluator.value(constant);
        Point point = constant == null || value == null ? null : Point.of(value, constant.getType(), column.getType());
        return point == null ? null : new Condition.In(column.getIndex(), ValueSet.comparing(comparison, point));
    }

    private static @Nullable Condition search(RexNode operand, RexLiteral argument, boolean negated) {
        RexInputRef column = column(operand);
        Sarg<?> sarg = argument.getValueAs(Sarg.class);
        if (column == null || sarg == null) {
            return null;
        }
        RangeSet<Point> ranges = TreeRangeSet.create();
        for (Range<?> range : sarg.rangeSet.asRanges()) {
            Range<Point> points = Range.all();
            if (range.hasLowerBound()) {
                Point low = point(range.lowerEndpoint(), argument, column);
                if (low == null) {
                    return null;
                }
                points = Range.downTo(low, range.lowerBoundType());
            }
            if (range.hasUpperBound()) {
                Point high = point(range.upperEndpoint(), argument, column);
                if (high == null || !points.isConnected(Range.upTo(high, range.upperBoundType()))) {
                    return null;
                }
                points = points.intersection(Range.upTo(high, range.upperBoundType()));
            }
            ranges.add(points);
        }
        ValueSet values = new ValueSet(ranges, sarg.nullAs == RexUnknownAs.TRUE);
        return in(operand, negated ? values.others(sarg.nullAs == RexUnknownAs.FALSE) : values);
    }

    private static @Nullable Point point(Object held, RexLiteral argument, RexInputRef column) {
        return Point.of(Literals.unwrap(held, argument.getType()), argument.getType(), column.getType());
    }

    private static @Nullable Condition in(RexNode operand, ValueSet values) {
        RexInputRef column = column(operand);
        return column == null ? null : new Condition.In(column.getIndex(), values);
    }

    /** The column that an expression is, apart from casts that only change its units. */
    static @Nullable RexInputRef column(RexNode node) {
        if (node instanceof RexCall call && call.isA(SqlKind.CAST)) {
            RexNode operand = call.getOperands().get(0);
            boolean truncates = SqlTypeUtil.isDate(call.getType()) && !SqlTypeUtil.isDate(operand.getType());
            return !truncates && Point.sameScale(operand.getType(), call.getType()) ? column(operand) : null;
        }
        return node instanceof RexInputRef ref ? ref : null;
    }
}
