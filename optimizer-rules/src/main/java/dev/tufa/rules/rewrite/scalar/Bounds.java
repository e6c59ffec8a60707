package dev.tufa.rules.rewrite.scalar;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.tufa.spi.Evaluator;
import dev.tufa.spi.table.ColumnFacts;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Proves that arithmetic cannot fail, from the least and greatest values of its columns. The operators handled are
 * monotonic in each operand, so they succeed everywhere if they succeed at the corners.
 */
final class Bounds {
    /** More rows than any statement can count. */
    private static final long MOST_ROWS = 1L << 50;

    private record Span(RexNode low, RexNode high, List<ValueRange> facts) {}

    private final Evaluator evaluator;
    private final Expressions rex;
    private final IdentityHashMap<RexNode, Optional<Span>> spans = new IdentityHashMap<>();
    private final Set<ValueRange> used = new LinkedHashSet<>();

    Bounds(Evaluator evaluator, Expressions rex) {
        this.evaluator = evaluator;
        this.rex = rex;
    }

    List<ValueRange> factsUsed() {
        return List.copyOf(used);
    }

    boolean proveSafe(RexCall call) {
        Span span = span(call);
        if (span != null) {
            used.addAll(span.facts);
        }
        return span != null;
    }

    private @Nullable Span span(RexNode expression) {
        Optional<Span> known = spans.get(expression);
        if (known == null) {
            known = Optional.ofNullable(isOrdered(expression.getType()) ? derive(expression) : null);
            spans.put(expression, known);
        }
        return known.orElse(null);
    }

    private static boolean isOrdered(RelDataType type) {
        return SqlTypeUtil.isExactNumeric(type)
                || type.getSqlTypeName() == SqlTypeName.DATE
                || type.getSqlTypeName() == SqlTypeName.TIMESTAMP;
    }

    private @Nullable Span derive(RexNode expression) {
        if (expression instanceof Column column) {
            return ofColumn(column);
        }
        return switch (expression.getKind()) {
            case LITERAL -> Expressions.isNull(expression) ? null : new Span(expression, expression, List.of());
            case PLUS, MINUS, TIMES, DIVIDE, MINUS_PREFIX, CAST -> ofCall((RexCall) expression);
            default -> (expression instanceof RexCall call && isDateArithmetic(call)) ? ofCall(call) : null;
        };
    }

    /** A host may give these operators a kind of its own. */
    private static boolean isDateArithmetic(RexCall call) {
        return call.getOperator().getName().equals("+")
                || call.getOperator().getName().equals("-");
    }

    private @Nullable Span ofColumn(Column column) {
        if (column.origin() instanceof Column.Computed computed) {
            return span(computed.expression());
        }
        if (column.origin() instanceof Column.Counted) {
            return new Span(rex.integer(0), rex.integer(MOST_ROWS), List.of());
        }
        if (!(column.origin() instanceof Column.Stored stored)) {
            return null;
        }
        ColumnFacts facts = stored.table().facts(stored.ordinal());
        if (facts.min() == null || facts.max() == null) {
            return null;
        }
        RexLiteral low = evaluator.literal(facts.min(), column.getType());
        RexLiteral high = evaluator.literal(facts.max(), column.getType());
        ValueRange fact = new ValueRange(stored.table().identity(), stored.ordinal(), facts.min(), facts.max());
        return low == null || high == null ? null : new Span(low, high, List.of(fact));
    }

    private @Nullable Span ofCall(RexCall call) {
        List<List<RexNode>> ends = new ArrayList<>();
        Set<ValueRange> facts = new LinkedHashSet<>();
        for (RexNode operand : call.operands) {
            if (SqlTypeUtil.isInterval(operand.getType()) && Columns.noneIn(operand)) {
                ends.add(List.of(operand));
                continue;
            }
            Span span = span(operand);
            if (span == null || (call.getKind() == SqlKind.DIVIDE && !ends.isEmpty() && !isPositive(span.low))) {
                return null;
            }
            ends.add(span.low == span.high ? List.of(span.low) : List.of(span.low, span.high));
            facts.addAll(span.facts);
        }
        List<RexLiteral> corners = new ArrayList<>();
        for (List<RexNode> operands : Lists.cartesianProduct(ends)) {
            RexLiteral corner = evaluator.fold(call.clone(call.getType(), operands));
            if (corner == null || corner.isNull()) {
                return null;
            }
            corners.add(corner);
        }
        Comparator<Object> order = evaluator.comparator(call.getType());
        corners.sort(Comparator.comparing(corner -> requireNonNull(evaluator.value(corner)), order));
        return new Span(corners.get(0), corners.get(corners.size() - 1), List.copyOf(facts));
    }

    private static boolean isPositive(RexNode number) {
        return requireNonNull(((RexLiteral) number).getValueAs(BigDecimal.class))
                        .signum()
                > 0;
    }
}
