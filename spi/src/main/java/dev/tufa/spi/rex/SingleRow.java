package dev.tufa.spi.rex;

import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;

/** The check that an unnested scalar subquery makes, for just the rows that ask for its value. */
public final class SingleRow {
    /** Takes a BIGINT count of rows; is null for null, true for none or one, and an error for more. */
    public static final SqlFunction AT_MOST_ONE_ROW = new SqlFunction(
            "at_most_one_row",
            SqlKind.OTHER_FUNCTION,
            ReturnTypes.BOOLEAN_NULLABLE,
            null,
            OperandTypes.ANY,
            SqlFunctionCategory.SYSTEM);

    private SingleRow() {}

    public static boolean atMostOneRow(long count) {
        if (count > 1) {
            throw new TufaException(
                    SqlState.CARDINALITY_VIOLATION, "more than one row returned by a subquery used as an expression");
        }
        return true;
    }
}
