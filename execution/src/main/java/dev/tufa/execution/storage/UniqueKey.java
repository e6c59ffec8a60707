package dev.tufa.execution.storage;

import java.util.List;

/** A PRIMARY KEY or UNIQUE constraint: no two rows agree on the columns, unless one of those is null. */
public record UniqueKey(String name, List<Integer> columns) {
    public UniqueKey {
        columns = List.copyOf(columns);
    }
}
