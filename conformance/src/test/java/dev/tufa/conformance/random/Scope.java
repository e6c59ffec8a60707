package dev.tufa.conformance.random;

import java.util.List;
import java.util.stream.Stream;

/** The values that an expression may use: its own query's, and those of the queries around it. */
record Scope(List<Sql> local, List<Sql> outer) {
    static final Scope EMPTY = new Scope(List.of(), List.of());

    /** The scope of a query nested in this one. */
    Scope enter() {
        // An aggregate is a value of its own query only.
        return new Scope(
                List.of(),
                concat(
                        local.stream()
                                .filter(value -> !value.template().contains("("))
                                .toList(),
                        outer));
    }

    Scope with(List<Sql> columns) {
        return new Scope(columns, outer);
    }

    static List<Sql> ofType(List<Sql> columns, Type type) {
        return columns.stream().filter(column -> column.kind() == type).toList();
    }

    static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
