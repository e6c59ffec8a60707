package dev.tufa.execution.storage;

import java.util.List;
import org.apache.calcite.rel.type.RelDataType;

/** A table's name, columns and constraints. A column whose type is not nullable is NOT NULL. */
public record TableDefinition(String name, RelDataType rowType, List<UniqueKey> keys) {
    public TableDefinition {
        keys = List.copyOf(keys);
    }

    public RelDataType type(int column) {
        return rowType.getFieldList().get(column).getType();
    }

    public String columnName(int column) {
        return rowType.getFieldList().get(column).getName();
    }
}
