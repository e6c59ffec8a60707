package dev.tufa.spi.table;

import com.google.common.collect.RangeSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlKind;

/** A test that a scan applies to stored values. None can fail, and a null passes only {@link IsNull} and {@link OrNull}. */
public sealed interface ColumnFilter {
    /** The tested column's position in the table. */
    int column();

    /** All the columns that it reads. */
    default List<Integer> columns() {
        return this instanceof Compare compare ? List.of(compare.column(), compare.other()) : List.of(column());
    }

    record IsNull(int column) implements ColumnFilter {}

    record IsNotNull(int column) implements ColumnFilter {}

    /** Passes nulls, and the values that pass {@code filter}, which tests one column. */
    record OrNull(ColumnFilter filter) implements ColumnFilter {
        @Override
        public int column() {
            return filter.column();
        }
    }

    /** A LONG column's value lies in one of the ranges. With no range no row passes, whatever the layout. */
    record InRanges(int column, RangeSet<Long> ranges) implements ColumnFilter {}

    /** A DOUBLE column's value lies between two bounds, both included; NaN is greater than any other value. */
    record Between(int column, double low, double high) implements ColumnFilter {}

    /** A text column's value is, or when negated is not, one of the values. */
    record InTexts(int column, Set<String> values, boolean negated) implements ColumnFilter {}

    /** A text column's value matches, or when negated does not match, a LIKE pattern with a backslash as its escape. */
    record Like(int column, String pattern, boolean negated) implements ColumnFilter {}

    /** A LONG column stands in one of the six comparisons to another LONG column. */
    record Compare(int column, SqlKind comparison, int other) implements ColumnFilter {}

    /**
     * A column's boxed value passes a test, which any thread may call with any value that the column holds. It pays
     * where a column has few distinct values, as a scan can test each of them once.
     */
    record Matches(int column, Predicate<Object> test) implements ColumnFilter {}

    /**
     * A LONG column's value may be among a join's keys. Unless it is required, a scan may stop applying it, and does
     * so where it removes too few rows to pay.
     */
    record JoinKeys(int column, KeyFilter keys, boolean required) implements ColumnFilter {}
}
