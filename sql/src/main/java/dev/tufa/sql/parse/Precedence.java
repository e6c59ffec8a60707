package dev.tufa.sql.parse;

/** PostgreSQL's operator precedence, from the loosest binding to the tightest. */
public enum Precedence {
    /** Not an operator. */
    NONE,
    OR,
    AND,
    NOT,
    IS,
    COMPARISON,
    /** BETWEEN, IN, LIKE and SIMILAR TO. */
    MEMBERSHIP,
    /** Every operator without a level of its own, such as {@code ||} and {@code ~}. */
    OTHER,
    ADDITION,
    MULTIPLICATION,
    POWER,
    TIME_ZONE,
    SIGN,
    /** Subscripts and {@code ::}. */
    POSTFIX;

    private static final Precedence[] LEVELS = values();

    @SuppressWarnings("EnumOrdinal") // The order of the constants is their meaning.
    public Precedence tighter() {
        return LEVELS[ordinal() + 1];
    }
}
