package dev.tufa.sql.parse;

import dev.tufa.sql.grammar.Token;
import dev.tufa.sql.grammar.TufaParserConstants;

/** The questions that the grammar asks about the coming tokens, where one token does not decide. */
public abstract class Lookahead implements TufaParserConstants {
    /** Token 0 is the last one consumed, token 1 the next. */
    public abstract Token getToken(int index);

    private int kind(int index) {
        return getToken(index).kind;
    }

    /** The level of the infix or postfix operator that comes next. */
    protected final Precedence precedence() {
        return switch (kind(1)) {
            case OR -> Precedence.OR;
            case AND -> Precedence.AND;
            case IS, ISNULL, NOTNULL -> Precedence.IS;
            case EQ, COMPARISON -> Precedence.COMPARISON;
            case NOT -> membership(2);
            case OTHER_OPERATOR, OVERLAPS -> Precedence.OTHER;
            case PLUS, DASH -> Precedence.ADDITION;
            case STAR, DIVISION -> Precedence.MULTIPLICATION;
            case CARET -> Precedence.POWER;
            case AT -> kind(2) == TIME ? Precedence.TIME_ZONE : Precedence.NONE;
            case COLLATE -> Precedence.TIME_ZONE;
            case DOUBLE_COLON, LBRACKET -> Precedence.POSTFIX;
            default -> membership(1);
        };
    }

    private Precedence membership(int index) {
        return switch (kind(index)) {
            case BETWEEN, IN, LIKE, ILIKE -> Precedence.MEMBERSHIP;
            case SIMILAR -> kind(index + 1) == TO ? Precedence.MEMBERSHIP : Precedence.NONE;
            default -> Precedence.NONE;
        };
    }

    protected final boolean atOperator(Precedence lowest) {
        return precedence().compareTo(lowest) >= 0;
    }

    protected final boolean atQuery(int index) {
        return switch (kind(index)) {
            case SELECT, WITH, TABLE -> true;
            case VALUES -> kind(index + 1) == LPAREN;
            default -> false;
        };
    }

    protected final boolean atRestOfQuery() {
        return switch (kind(1)) {
            case UNION, INTERSECT, EXCEPT, SET_MINUS, ORDER, LIMIT, OFFSET, FETCH -> true;
            default -> false;
        };
    }

    /** Whether a parenthesis opens a list of names or options rather than a query. */
    protected final boolean atParenthesizedList() {
        return kind(1) == LPAREN && kind(2) != LPAREN && !atQuery(2);
    }

    /** QUALIFY and MINUS are names to PostgreSQL, so they stay usable as such, but an alias needs AS for them. */
    protected final boolean atAlias() {
        return switch (kind(1)) {
            case AS, IDENTIFIER, QUOTED_IDENTIFIER -> true;
            case QUALIFY, SET_MINUS -> false;
            default -> isUnreserved(kind(1));
        };
    }

    /** A select item's alias may be a reserved word without AS, if it starts no clause and is no operator. */
    protected final boolean atReservedLabel() {
        return switch (kind(1)) {
            case ALL,
                    ANY,
                    ASC,
                    BOTH,
                    CASE,
                    CAST,
                    CHECK,
                    CONSTRAINT,
                    CROSS,
                    DEFAULT_,
                    DESC,
                    DISTINCT,
                    ELSE,
                    END,
                    FALSE,
                    FOREIGN,
                    FULL,
                    INNER,
                    JOIN,
                    LEADING,
                    LEFT,
                    NATURAL,
                    NULL,
                    ONLY,
                    OUTER,
                    PRIMARY,
                    REFERENCES,
                    RIGHT,
                    SOME,
                    TABLE,
                    THEN,
                    TRAILING,
                    TRUE,
                    UNIQUE,
                    WHEN -> true;
            default -> false;
        };
    }

    protected abstract boolean isUnreserved(int kind);

    protected final boolean atSecondWordOfType() {
        return kind(1) == VARYING || (kind(1) == PRECISION && getToken(0).image.equals("double"));
    }

    protected final boolean atBaseWindow() {
        return switch (kind(1)) {
            case PARTITION, ORDER, RANGE, ROWS, GROUPS, RPAREN -> false;
            default -> true;
        };
    }
}
