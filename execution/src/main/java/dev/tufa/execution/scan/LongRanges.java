package dev.tufa.execution.scan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.BoundType;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.tufa.execution.scan.RunConstants.Late;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.rex.BoxedValues;
import dev.tufa.spi.rex.Literals;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUnknownAs;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Sarg;
import org.jspecify.annotations.Nullable;

/**
 * A condition on one LONG column that no null passes, as the set of stored numbers that do.
 *
 * @param input the column's position among the scan's input references
 */
record LongRanges(int input, Late<RangeSet<Long>> ranges) {
    private static final BigDecimal MICROS_PER_DAY = BigDecimal.valueOf(86_400_000_000L);
    private static final RangeSet<Long> NOTHING = ImmutableRangeSet.of();
    private static final RangeSet<Long> EVERYTHING = ImmutableRangeSet.of(Range.all());

    static @Nullable LongRanges of(RexNode condition) {
        return where(condition, true);
    }

    /** The values for which the condition is true, or those for which it is false. */
    private static @Nullable LongRanges where(RexNode condition, boolean truth) {
        if (condition instanceof RexInputRef flag) {
            return fixed(flag.getIndex(), ImmutableRangeSet.of(Range.singleton(truth ? 1L : 0L)));
        }
        if (!(condition instanceof RexCall call)) {
            return null;
        }
        return switch (call.getKind()) {
            case NOT -> where(call.getOperands().get(0), !truth);
            case AND, OR -> combined(call, truth);
            case SEARCH -> searched(call, truth);
            default -> compared(call, truth);
        };
    }

    private static LongRanges fixed(int input, RangeSet<Long> ranges) {
        return new LongRanges(input, constants -> ranges);
    }

    private static @Nullable LongRanges combined(RexCall call, boolean truth) {
        List<LongRanges> terms = new ArrayList<>();
        for (RexNode operand : call.getOperands()) {
            LongRanges term = where(operand, truth);
            if (term == null || (!terms.isEmpty() && term.input != terms.get(0).input)) {
                return null;
            }
            terms.add(term);
        }
        return (call.getKind() == SqlKind.AND) == truth ? intersection(terms) : union(terms);
    }

    /** The values that pass all the terms, which test one column. */
    static LongRanges intersection(List<LongRanges> terms) {
        return new LongRanges(terms.get(0).input, constants -> {
            RangeSet<Long> common = TreeRangeSet.create(EVERYTHING);
            terms.forEach(term -> common.removeAll(term.ranges.apply(constants).complement()));
            return ImmutableRangeSet.copyOf(common);
        });
    }

    private static LongRanges union(List<LongRanges> terms) {
        return new LongRanges(terms.get(0).input, constants -> {
            RangeSet<Long> any = TreeRangeSet.create();
            terms.forEach(term -> any.addAll(term.ranges.apply(constants)));
            return ImmutableRangeSet.copyOf(any);
        });
    }

    private static @Nullable LongRanges compared(RexCall call, boolean truth) {
        Comparison comparison = Comparison.of(call);
        if (comparison == null
                || !isOnScaleOf(comparison.column(), comparison.constant().getType())) {
            return null;
        }
        SqlKind kind = truth ? comparison.kind() : comparison.kind().negateNullSafe();
        return new LongRanges(comparison.column().input(), constants -> {
            Object value = constants.valueOf(comparison.constant());
            return value == null
                    ? NOTHING
                    : satisfying(
                            kind,
                            value,
                            comparison.constant().getType(),
                            comparison.column().stored());
        });
    }

    private static @Nullable LongRanges searched(RexCall search, boolean truth) {
        ColumnOperand column = ColumnOperand.of(search.getOperands().get(0));
        RexLiteral literal = (RexLiteral) search.getOperands().get(1);
        RelDataType type = literal.getType();
        Sarg<?> sarg = requireNonNull(literal.getValueAs(Sarg.class));
        boolean nullPasses = sarg.nullAs == (truth ? RexUnknownAs.TRUE : RexUnknownAs.FALSE);
        if (column == null || nullPasses || !isOnScaleOf(column, type)) {
            return null;
        }
        RangeSet<Long> all = TreeRangeSet.create();
        for (Range<?> range : sarg.rangeSet.asRanges()) {
            RangeSet<Long> part = TreeRangeSet.create(EVERYTHING);
            if (range.hasLowerBound()) {
                SqlKind below =
                        range.lowerBoundType() == BoundType.OPEN ? SqlKind.LESS_THAN_OR_EQUAL : SqlKind.LESS_THAN;
                part.removeAll(satisfying(below, Literals.unwrap(range.lowerEndpoint(), type), type, column.stored()));
            }
            if (range.hasUpperBound()) {
                SqlKind above =
                        range.upperBoundType() == BoundType.OPEN ? SqlKind.GREATER_THAN_OR_EQUAL : SqlKind.GREATER_THAN;
                part.removeAll(satisfying(above, Literals.unwrap(range.upperEndpoint(), type), type, column.stored()));
            }
            all.addAll(part);
        }
        return fixed(column.input(), ImmutableRangeSet.copyOf(truth ? all : all.complement()));
    }

    private static boolean isOnScaleOf(ColumnOperand column, RelDataType constant) {
        return column.layout() == Layout.LONG
                && (SqlTypeUtil.isExactNumeric(column.seen())
                        ? SqlTypeUtil.isExactNumeric(constant)
                        : column.seen().getSqlTypeName() == constant.getSqlTypeName());
    }

    /** The stored numbers that stand in a comparison to a constant, which may lie between two of them. */
    private static RangeSet<Long> satisfying(SqlKind comparison, Object value, RelDataType type, RelDataType stored) {
        BigInteger floor = inStoredUnits(value, type, stored, RoundingMode.FLOOR);
        BigInteger ceiling = inStoredUnits(value, type, stored, RoundingMode.CEILING);
        RangeSet<Long> atLeast = atLeast(ceiling);
        RangeSet<Long> above = atLeast(floor.add(BigInteger.ONE));
        return switch (comparison) {
            case GREATER_THAN_OR_EQUAL -> atLeast;
            case GREATER_THAN -> above;
            case LESS_THAN -> atLeast.complement();
            case LESS_THAN_OR_EQUAL -> above.complement();
            case EQUALS -> ImmutableRangeSet.copyOf(atLeast).difference(above);
            case NOT_EQUALS -> ImmutableRangeSet.copyOf(above).union(atLeast.complement());
            default -> throw new IllegalArgumentException("not a comparison: " + comparison);
        };
    }

    private static BigInteger inStoredUnits(Object value, RelDataType type, RelDataType stored, RoundingMode rounding) {
        if (SqlTypeUtil.isExactNumeric(stored)) {
            return BoxedValues.toDecimal(value, type.getScale())
                    .setScale(stored.getScale(), rounding)
                    .unscaledValue();
        }
        boolean asDays = stored.getSqlTypeName() == SqlTypeName.DATE && type.getSqlTypeName() != SqlTypeName.DATE;
        return BigDecimal.valueOf((Long) value)
                .divide(asDays ? MICROS_PER_DAY : BigDecimal.ONE, 0, rounding)
                .unscaledValue();
    }

    private static RangeSet<Long> atLeast(BigInteger least) {
        if (least.bitLength() >= Long.SIZE) {
            return least.signum() < 0 ? EVERYTHING : NOTHING;
        }
        return ImmutableRangeSet.of(Range.atLeast(least.longValue()));
    }
}
