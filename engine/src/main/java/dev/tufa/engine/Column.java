package dev.tufa.engine;

import dev.tufa.functions.Types;
import dev.tufa.sql.CompiledQuery;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;

/** A column of a result. */
public record Column(String name, RelDataType type) {
    static List<Column> of(CompiledQuery query) {
        List<RelDataTypeField> fields = query.plan().getRowType().getFieldList();
        return IntStream.range(0, fields.size())
                .mapToObj(i ->
                        new Column(query.columnNames().get(i), fields.get(i).getType()))
                .toList();
    }

    public String typeName() {
        return Types.name(type);
    }
}
