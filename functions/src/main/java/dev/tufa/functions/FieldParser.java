package dev.tufa.functions;

import dev.tufa.functions.number.NumberText;
import dev.tufa.functions.time.DateTimeParser;
import dev.tufa.spi.data.Layout;
import dev.tufa.spi.data.Vector;
import java.time.ZoneId;
import org.apache.calcite.rel.type.RelDataType;

/** Reads text fields of one type into a vector as {@link Values#fromText} would, without boxing the common types. */
public interface FieldParser {
    /** Stores a field that is not null in an unwritten row, or throws the reason why it is not of the type. */
    void parse(String text, Vector vector, int row);

    static FieldParser of(RelDataType type, ZoneId zone) {
        BaseType base = BaseType.of(type);
        FieldParser general = (text, vector, row) -> vector.set(row, Values.fromText(text, type, zone));
        if (base.isInteger()) {
            return (text, vector, row) -> vector.longs[row] = NumberText.parseInteger(text, base);
        } else if (base.isFloat()) {
            return (text, vector, row) -> vector.doubles[row] = NumberText.parseFloat(text, base == BaseType.FLOAT4);
        } else if (base == BaseType.DATE) {
            return (text, vector, row) -> vector.longs[row] = DateTimeParser.date(text);
        } else if (base == BaseType.TIMESTAMP && type.getPrecision() == Types.SECOND_DIGITS) {
            return (text, vector, row) -> vector.longs[row] = DateTimeParser.timestamp(text);
        } else if (base.isString()) {
            return (text, vector, row) -> vector.objects[row] = Values.fitText(text, type);
        } else if (base == BaseType.NUMERIC && Layout.of(type) != Layout.OBJECT) {
            int precision = Math.min(type.getPrecision(), Layout.MAX_LONG_DIGITS);
            int scale = type.getScale();
            return (text, vector, row) -> {
                long unscaled = NumberText.parsePlainDecimal(text, precision, scale);
                if (unscaled == NumberText.NOT_PLAIN) {
                    general.parse(text, vector, row);
                } else {
                    vector.longs[row] = unscaled;
                }
            };
        }
        return general;
    }
}
