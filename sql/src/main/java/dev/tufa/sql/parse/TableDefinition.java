package dev.tufa.sql.parse;

import dev.tufa.functions.Types;
import dev.tufa.spi.SqlState;
import dev.tufa.sql.Limits;
import dev.tufa.sql.Name;
import dev.tufa.sql.Statement;
import dev.tufa.sql.Statement.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;

/** Gathers and checks the columns and constraints of a CREATE TABLE. */
public final class TableDefinition {
    private record NamedKey(List<Name> columns, boolean primary) {}

    private final List<Column> columns = new ArrayList<>();
    private final Map<String, Integer> positions = new HashMap<>();
    private final List<NamedKey> keys = new ArrayList<>();

    public void addColumn(Name name, RelDataType type) {
        if (positions.put(name.simple(), columns.size()) != null) {
            throw name.error(SqlState.DUPLICATE_COLUMN, "column \"" + name + "\" specified more than once");
        }
        if (columns.size() == Limits.COLUMNS) {
            throw name.error(SqlState.TOO_MANY_COLUMNS, Limits.tooManyColumns().reason());
        }
        columns.add(new Column(name, Types.nullable(type), null));
    }

    /** Applies to the column added last. */
    public void setNotNull() {
        setNotNull(columns.size() - 1);
    }

    private void setNotNull(int position) {
        Column column = columns.get(position);
        RelDataType type = Types.withNullability(column.type(), false);
        columns.set(position, new Column(column.name(), type, column.defaultValue()));
    }

    /** Applies to the column added last. */
    public void setDefault(String expression) {
        Column column = columns.remove(columns.size() - 1);
        columns.add(new Column(column.name(), column.type(), expression));
    }

    public void addKey(List<Name> names, boolean primary) {
        if (primary && keys.stream().anyMatch(NamedKey::primary)) {
            throw names.get(0).error(SqlState.INVALID_TABLE_DEFINITION, "a table can have only one primary key");
        }
        keys.add(new NamedKey(names, primary));
    }

    public Statement build(Name table, boolean ifNotExists) {
        List<Statement.Key> resolved = keys.stream().map(this::resolve).toList();
        for (Statement.Key key : resolved) {
            if (key.primary()) {
                key.columns().forEach(this::setNotNull);
            }
        }
        return new Statement.CreateTable(table, ifNotExists, List.copyOf(columns), resolved);
    }

    private Statement.Key resolve(NamedKey key) {
        List<Integer> found = new ArrayList<>();
        for (Name name : key.columns()) {
            Integer position = positions.get(name.toString());
            if (position == null) {
                throw name.error(SqlState.UNDEFINED_COLUMN, "column \"" + name + "\" named in key does not exist");
            }
            if (found.contains(position)) {
                throw name.error(SqlState.DUPLICATE_COLUMN, "column \"" + name + "\" appears twice in a key");
            }
            found.add(position);
        }
        return new Statement.Key(List.copyOf(found), key.primary());
    }
}
