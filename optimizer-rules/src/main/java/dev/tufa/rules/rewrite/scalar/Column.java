package dev.tufa.rules.rewrite.scalar;

import dev.tufa.spi.table.TableSnapshot;
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * A column, identified by a number that is unique in the statement and not by its position. An expression over columns
 * means the same anywhere in a plan, and a correlated reference is just a column that an enclosing plan supplies.
 *
 * <p>Its type is always nullable, since an outer join may pad it: ask the plan whether it can be null at some place.
 */
public final class Column extends RexInputRef {
    /** Where a column's values come from, as far as that bounds them. */
    public sealed interface Origin {}

    public record Stored(TableSnapshot table, int ordinal) implements Origin {}

    /** Every value is one that the expression can take. */
    public record Computed(RexNode expression) implements Origin {}

    /** A count of rows. */
    public record Counted() implements Origin {}

    private String label;
    private boolean aliased;
    private final @Nullable Origin origin;

    Column(int id, String label, RelDataType type, @Nullable Origin origin) {
        super(id, type);
        this.label = label;
        this.origin = origin;
    }

    public int id() {
        return index;
    }

    /** Takes the first alias that the query gives it, unless it is a table's column. */
    public void alias(String alias) {
        if (!aliased && !(origin instanceof Stored)) {
            label = alias;
            aliased = true;
        }
    }

    /** The name that EXPLAIN shows. One that is made up holds a {@code $}, so that the expression is shown in its place. */
    public String label() {
        return label;
    }

    /** Not so for the two zeros of floating point, for 1.0 and 1.00, or for a day and 24 hours. */
    public boolean equalMeansIdentical() {
        RelDataType value = Objects.requireNonNullElse(type.getComponentType(), type);
        return !SqlTypeUtil.isApproximateNumeric(value)
                && !SqlTypeUtil.isInterval(value)
                && !(SqlTypeUtil.isDecimal(value) && value.getScale() < 0);
    }

    public @Nullable Origin origin() {
        return origin;
    }
}
