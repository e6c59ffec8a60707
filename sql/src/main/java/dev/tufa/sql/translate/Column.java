package dev.tufa.sql.translate;

import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * A column that a name can refer to.
 *
 * @param range the FROM item it belongs to; for a column merged by USING, that of its left side
 * @param position where it stands in its frame's row; for a merged column, where its left side does
 * @param value a reference to that position, or for a merged column an expression over the frame's row
 */
record Column(String name, Range range, int position, RexNode value) {
    static @Nullable Column find(List<Column> columns, String name, boolean exact) {
        Column found = null;
        for (Column column : columns) {
            if (exact ? column.name.equals(name) : column.name.equalsIgnoreCase(name)) {
                found = sole(found, column);
            }
        }
        return found;
    }

    /** Whichever of two matches exists; both is an error. */
    static @Nullable Column sole(@Nullable Column first, @Nullable Column second) {
        if (first != null && second != null) {
            throw new TufaException(SqlState.AMBIGUOUS_COLUMN, "column reference \"" + first.name + "\" is ambiguous");
        }
        return first != null ? first : second;
    }
}
