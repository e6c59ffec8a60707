package dev.tufa.functions;

import dev.tufa.functions.number.DecimalTypes;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** The narrowest type to which several types all convert implicitly, with no digit or character lost. */
final class CommonType {
    private CommonType() {}

    /** Returns null if there is none. Unknown types follow the others, and are text when alone. */
    static @Nullable RelDataType of(List<RelDataType> types) {
        RelDataType common = Types.UNKNOWN;
        boolean nullable = false;
        boolean anyUnknown = false;
        for (RelDataType type : types) {
            nullable |= type.isNullable();
            anyUnknown |= Types.isUnknown(type);
            common = of(common, type);
            if (common == null) {
                return null;
            }
        }
        return Types.withNullability(anyUnknown ? unlimited(common) : common, nullable);
    }

    static @Nullable RelDataType of(RelDataType a, RelDataType b) {
        BaseType first = BaseType.of(a);
        BaseType second = BaseType.of(b);
        if (first == BaseType.UNKNOWN || second == BaseType.UNKNOWN) {
            return first == BaseType.UNKNOWN ? b : a;
        }
        if (Types.same(a, b)) {
            return a;
        }
        if (first.category != second.category) {
            return null;
        }
        if (first == BaseType.ARRAY) {
            RelDataType element = of(Types.element(a), Types.element(b));
            return element == null ? null : Types.array(element);
        }
        if (first.isString()) {
            return first == BaseType.BPCHAR && second == BaseType.BPCHAR ? first.widest() : Types.TEXT;
        }
        BaseType wider = first.convertsImplicitlyTo(second) ? second : first;
        return wider == BaseType.NUMERIC ? DecimalTypes.common(a, b) : wider.widest();
    }

    /** The type without its length or precision: a value of unknown type must not be cut to fit its neighbour. */
    static RelDataType unlimited(RelDataType type) {
        return Types.isArray(type)
                ? Types.array(unlimited(Types.element(type)))
                : BaseType.of(type).widest();
    }
}
