package dev.tufa.conformance.random;

import java.util.List;

/** The kinds of value that random queries compute with. The few values of each make duplicates and matches common. */
enum Type {
    INT("integer", "1", "0", "2", "3", "2", "1", "5", "(-1)"),
    DECIMAL("decimal(8,2)", "1.00", "0.00", "2.50", "2.00", "0.25", "(-1.50)", "10.10"),
    // Sums and products of these are exact, so the order of evaluation cannot show.
    DOUBLE("double precision", "1::float8", "0::float8", "2.5::float8", "2::float8", "(-0.5::float8)"),
    TEXT("text", "'a'::text", "''::text", "'b'::text", "'ab'::text", "'B'::text", "'a b '::text", "'€%'::text"),
    DATE(
            "date",
            "DATE '2024-01-31'",
            "DATE '2024-02-29'",
            "DATE '2024-02-01'",
            "DATE '2023-12-31'",
            "DATE '1969-07-20'"),
    TIMESTAMP(
            "timestamp",
            "TIMESTAMP '2024-01-31 00:00:00'",
            "TIMESTAMP '2024-01-31 23:59:59.999999'",
            "TIMESTAMP '2024-02-29 12:30:00'",
            "TIMESTAMP '1969-07-20 20:17:40.5'"),
    BOOL("boolean", "true", "false");

    static final List<Type> WEIGHTED =
            List.of(INT, INT, INT, INT, INT, INT, DECIMAL, DECIMAL, DOUBLE, TEXT, TEXT, DATE, TIMESTAMP, BOOL);

    final String sql;

    @SuppressWarnings("ImmutableEnumChecker")
    final List<String> literals;

    Type(String sql, String... literals) {
        this.sql = sql;
        this.literals = List.of(literals);
    }

    String nullLiteral() {
        return "NULL::" + sql;
    }
}
