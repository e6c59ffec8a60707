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
    /** The one match, or null if there is none. */
    static @Nullable Column sole(List<Column> matches) {
        if (matches.size() > 1) {
            throw new TufaException(
                    SqlState.AMBIGUOUS_COLUMN, "column reference \"" + matches.get(0).name + "\" is ambiguous");
        }
        return matches.isEmpty() ? null : matches.get(0);
    }
}
