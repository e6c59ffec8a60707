package dev.tufa.conformance.random;

import java.util.List;
import java.util.stream.IntStream;

/** A table or a common table that a query may name. */
record Relation(String name, List<String> columns, List<Type> types) {
    static Relation derived(String name, List<Type> types) {
        return new Relation(
                name,
                IntStream.rangeClosed(1, types.size()).mapToObj(i -> "c" + i).toList(),
                types);
    }

    List<Sql> columnsAs(String alias) {
        return IntStream.range(0, types.size())
                .mapToObj(i -> Sql.value(types.get(i), alias + "." + columns.get(i)))
                .toList();
    }
}
