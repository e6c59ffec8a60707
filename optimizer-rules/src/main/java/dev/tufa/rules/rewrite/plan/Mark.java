package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Column;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * The column that a mark join adds to each left row: true if the test is true for some matching right row, else null if
 * it is null for some, else false.
 */
public record Mark(Column column, RexNode test) {
    static @Nullable Mark map(@Nullable Mark mark, Mapping mapping) {
        return mark == null ? null : new Mark(mapping.column(mark.column), mapping.expression(mark.test));
    }
}
