package dev.tufa.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.tufa.engine.Column;
import dev.tufa.engine.Rows;
import dev.tufa.functions.Values;
import java.io.IOException;
import java.io.Writer;
import java.time.ZoneId;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** Prints a result as a JSON array with one object a row, and one row a line. */
final class JsonPrinter {
    private static final JsonFactory JSON = new JsonFactoryBuilder()
            .rootValueSeparator(",\n ")
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build();

    private JsonPrinter() {}

    static void print(Rows rows, Writer out) throws IOException {
        // Most JSON readers keep only the last of two equal keys.
        List<String> keys = SqlValidatorUtil.uniquify(
                rows.columns().stream().map(Column::name).toList(),
                (name, attempt, size) -> name + "_" + (attempt + 1),
                true);
        try (JsonGenerator json = JSON.createGenerator(out)) {
            json.writeRaw('[');
            while (rows.next()) {
                json.writeStartObject();
                for (int i = 0; i < keys.size(); i++) {
                    json.writeFieldName(keys.get(i));
                    write(json, rows.value(i), rows.columns().get(i).type(), rows.zone());
                }
                json.writeEndObject();
            }
            json.writeRaw("]\n");
        }
    }

    private static void write(JsonGenerator json, @Nullable Object boxed, RelDataType type, ZoneId zone)
            throws IOException {
        if (boxed == null) {
            json.writeNull();
        } else if (boxed instanceof List<?> elements) {
            json.writeStartArray();
            for (Object element : elements) {
                write(json, element, requireNonNull(type.getComponentType()), zone);
            }
            json.writeEndArray();
        } else if (type.getSqlTypeName() == SqlTypeName.BOOLEAN) {
            json.writeBoolean((Long) boxed != 0);
        } else if (SqlTypeUtil.isNumeric(type) && !(boxed instanceof Double real && !Double.isFinite(real))) {
            json.writeNumber(Values.toText(boxed, type, zone));
        } else {
            json.writeString(Values.toText(boxed, type, zone));
        }
    }
}
