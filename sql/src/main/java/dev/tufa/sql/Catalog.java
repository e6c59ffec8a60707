package dev.tufa.sql;

import dev.tufa.functions.jvm.JavaAccess;
import dev.tufa.functions.jvm.JavaFunction;
import dev.tufa.spi.SqlState;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The tables and views that one statement can see. Asked twice for a name, it gives the same snapshot. */
public interface Catalog {
    sealed interface Relation {}

    /** @param defaults the SQL text of default expressions, by column position */
    record Table(String name, org.apache.calcite.schema.Table data, Map<Integer, String> defaults)
            implements Relation {}

    /**
     * @param columnNames names for the query's first columns
     * @param scope what the names in its text mean
     */
    record View(String name, String sql, List<String> columnNames, Catalog scope) implements Relation {}

    /** Some of a relation's columns under other names: how a view sees one that has changed since. */
    record Part(Relation whole, List<Integer> columns, List<String> names) implements Relation {}

    /**
     * A table that a statement may change.
     *
     * @param withRowIds the same rows with one more column, which tells them apart
     * @param keys the columns of each unique key, by its name
     */
    record Target(
            Table table,
            org.apache.calcite.schema.Table withRowIds,
            Map<String, List<Integer>> keys,
            Set<Integer> alwaysGenerated) {}

    /** Called often while a statement compiles, and throws if that is to stop. */
    default void checkCancelled() {}

    default Target target(Name name) {
        throw name.error(SqlState.FEATURE_NOT_SUPPORTED, "\"" + name + "\" cannot be changed here");
    }

    @Nullable
    Relation find(Name name);

    /** A function that CREATE FUNCTION made, by a name that may have its schema's before it. */
    default @Nullable JavaFunction function(Name name) {
        return null;
    }

    /** A call of a function about the catalog or the connection; null if there is none by that name. */
    default @Nullable RexNode systemFunction(String name, List<RexNode> arguments) {
        return null;
    }

    default JavaAccess javaAccess() {
        return JavaAccess.DEFAULT;
    }

    /** The table behind {@code FROM 'path'}. */
    Table file(String path);
}
