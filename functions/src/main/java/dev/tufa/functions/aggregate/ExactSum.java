package dev.tufa.functions.aggregate;

import dev.tufa.functions.BaseType;
import dev.tufa.functions.number.Decimals;
import dev.tufa.functions.number.Integers;
import dev.tufa.spi.rex.BoxedValues;
import java.math.BigDecimal;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** SUM, SUM0 and AVG of integers and decimals. Only the result can overflow, so the order of rows does not matter. */
final class ExactSum implements Accumulator {
    private final SqlKind kind;
    private final RelDataType resultType;
    private final Total total;
    private long count;

    ExactSum(SqlKind kind, int argumentScale, RelDataType resultType) {
        this.kind = kind;
        this.resultType = resultType;
        total = new Total(argumentScale);
    }

    @Override
    public void add(@Nullable Object[] arguments) {
        Object value = arguments[0];
        if (value != null) {
            total.add(value);
            count++;
        }
    }

    @Override
    public void merge(Accumulator other) {
        total.merge(((ExactSum) other).total);
        count += ((ExactSum) other).count;
    }

    @Override
    public @Nullable Object result() {
        if (count == 0 && kind != SqlKind.SUM0) {
            return null;
        }
        BaseType base = BaseType.of(resultType);
        if (base.isInteger()) {
            return Decimals.toInteger(total.value(), Integers.bits(base));
        }
        int precision = resultType.getPrecision();
        int scale = resultType.getScale();
        BigDecimal value = kind == SqlKind.AVG
                ? Decimals.divide(total.value(), BigDecimal.valueOf(count), precision, scale)
                : Decimals.fit(total.value(), precision, scale);
        return BoxedValues.fromDecimal(value, scale);
    }
}
