package dev.tufa.sql;

import dev.tufa.spi.SqlState;
import dev.tufa.spi.TufaException;

/** The sizes past which a statement is refused. */
public final class Limits {
    /** Levels of parentheses, operators, subqueries, joins and views. Chains of AND, OR or UNION count as one. */
    public static final int DEPTH = 4_000;

    /** Columns of a table or a select list. */
    public static final int COLUMNS = 10_000;

    /** Operators and operands of one expression, counting the operand of IN, BETWEEN or CASE once per comparison. */
    public static final int EXPRESSION_SIZE = 4_000_000;

    public static final int GROUPING_SETS = 4_096;
    public static final int PARAMETERS = 1_000_000;

    private Limits() {}

    public static TufaException tooDeep() {
        return new TufaException(
                SqlState.STATEMENT_TOO_COMPLEX, "statement is nested too deeply; the limit is " + DEPTH + " levels");
    }

    public static TufaException tooManyColumns() {
        return new TufaException(SqlState.TOO_MANY_COLUMNS, "too many columns; the limit is " + COLUMNS);
    }
}
