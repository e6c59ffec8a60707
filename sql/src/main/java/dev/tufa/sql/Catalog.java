package dev.tufa.sql;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tables and views that one statement can see. Asked twice for a name, it gives the same snapshot. */
public interface Catalog {
    sealed interface Relation {}

    /** @param defaults the SQL text of default expressions, by column position */
    record Table(String name, org.apache.calcite.schema.Table data, Map<Integer, String> defaults)
            implements Relation {}

    /** @param columnNames names for the query's first columns */
    record View(String name, String sql, List<String> columnNames) implements Relation {}

    @Nullable
    Relation find(Name name);

    /** The table behind {@code FROM 'path'}. */
    Table file(String path);
}
