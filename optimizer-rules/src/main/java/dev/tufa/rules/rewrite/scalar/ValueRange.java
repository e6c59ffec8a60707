package dev.tufa.rules.rewrite.scalar;

import dev.tufa.spi.rex.BoxedValues;
import dev.tufa.spi.table.ColumnFacts;
import dev.tufa.spi.table.TableSnapshot;
import java.util.Comparator;

/**
 * A fact that a plan leans on: every value of a table's column lies between two boxed values.
 *
 * @param table the {@link TableSnapshot#identity}
 */
public record ValueRange(long table, int column, Object min, Object max) {
    /** Whether the fact is also true of another snapshot of the table. */
    public boolean holdsIn(TableSnapshot snapshot) {
        ColumnFacts facts = snapshot.facts(column);
        Comparator<Object> order = BoxedValues.comparator(
                snapshot.rowType().getFieldList().get(column).getType());
        return facts.min() != null
                && facts.max() != null
                && order.compare(facts.min(), min) >= 0
                && order.compare(facts.max(), max) <= 0;
    }
}
