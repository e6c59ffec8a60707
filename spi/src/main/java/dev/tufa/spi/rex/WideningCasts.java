package dev.tufa.spi.rex;

import dev.tufa.spi.Evaluator.Narrowed;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** The casts that lose nothing in any dialect: they keep order and distinctness, and so can be undone on a constant. */
public final class WideningCasts {
    private static final long MICROS_PER_DAY = 86_400_000_000L;

    private WideningCasts() {}

    public static boolean widens(RelDataType from, RelDataType to) {
        if (SqlTypeUtil.isExactNumeric(from) && SqlTypeUtil.isExactNumeric(to)) {
            if (to.getScale() < 0 || from.getScale() < 0) {
                return to.getScale() < 0;
            }
            return to.getScale() >= from.getScale() && greatest(to).compareTo(greatest(from)) >= 0;
        }
        if (from.getSqlTypeName() == SqlTypeName.VARCHAR && to.getSqlTypeName() == SqlTypeName.VARCHAR) {
            return to.getPrecision() < 0 || (from.getPrecision() >= 0 && from.getPrecision() <= to.getPrecision());
        }
        return from.getSqlTypeName() == SqlTypeName.DATE && to.getSqlTypeName() == SqlTypeName.TIMESTAMP;
    }

    /** See {@link dev.tufa.spi.Evaluator#narrow}. */
    public static @Nullable Narrowed narrow(RexCall cast, RexLiteral constant, Literals literals) {
        RelDataType narrow = cast.getOperands().get(0).getType();
        Object value = Literals.value(constant);
        if (value == null
                || !widens(narrow, cast.getType())
                || constant.getType().getFamily() != cast.getType().getFamily()
                || SqlTypeUtil.isApproximateNumeric(constant.getType())) {
            return null;
        }
        if (narrow.getSqlTypeName() == SqlTypeName.DATE) {
            long micros = (Long) value;
            return narrowed(
                    literals.literal(Math.floorDiv(micros, MICROS_PER_DAY), narrow), micros % MICROS_PER_DAY == 0);
        }
        if (value instanceof String text) {
            boolean fits = narrow.getPrecision() < 0 || text.length() <= narrow.getPrecision();
            return narrowed(literals.literal(text, fits ? narrow : cast.getType()), true);
        }
        BigDecimal number = BoxedValues.toDecimal(value, constant.getType().getScale());
        int scale = narrow.getScale();
        BigDecimal floor = scale < 0 ? number : number.setScale(scale, RoundingMode.FLOOR);
        if (scale >= 0 && floor.abs().compareTo(greatest(narrow)) > 0) {
            return null;
        }
        return narrowed(literals.literal(BoxedValues.fromDecimal(floor, scale), narrow), floor.compareTo(number) == 0);
    }

    private static @Nullable Narrowed narrowed(@Nullable RexLiteral floor, boolean exact) {
        return floor == null ? null : new Narrowed(floor, exact);
    }

    private static BigDecimal greatest(RelDataType exact) {
        return switch (exact.getSqlTypeName()) {
            case TINYINT -> BigDecimal.valueOf(Byte.MAX_VALUE);
            case SMALLINT -> BigDecimal.valueOf(Short.MAX_VALUE);
            case INTEGER -> BigDecimal.valueOf(Integer.MAX_VALUE);
            case BIGINT -> BigDecimal.valueOf(Long.MAX_VALUE);
            default ->
                BigDecimal.TEN
                        .pow(exact.getPrecision())
                        .subtract(BigDecimal.ONE)
                        .movePointLeft(exact.getScale());
        };
    }
}
