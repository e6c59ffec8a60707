package dev.tufa.sql.tree;

import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** The columns of {@code USING (...) [AS alias]}. The alias names just the merged columns. */
public final class UsingColumns extends SqlNodeList {
    private final @Nullable SqlIdentifier alias;

    public UsingColumns(SqlNodeList columns, @Nullable SqlIdentifier alias) {
        super(columns, columns.getParserPosition());
        this.alias = alias;
    }

    public @Nullable String alias() {
        return alias == null ? null : alias.getSimple();
    }
}
