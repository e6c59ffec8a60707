package dev.tufa.engine;

import dev.tufa.execution.storage.MemoryTable;
import dev.tufa.execution.storage.UniqueKey;
import dev.tufa.spi.SqlState;
import dev.tufa.sql.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** A table or a view. Neither ever changes: a statement puts a new one in its place. */
public sealed interface Relation {
    String name();

    RelDataType rowType();

    /**
     * @param defaults the SQL of each column's default, by position
     * @param indexes the names given to CREATE INDEX; a unique index is the key of that name
     */
    record Table(
            MemoryTable data,
            Map<Integer, String> defaults,
            @Nullable UniqueKey primaryKey,
            Set<String> indexes) implements Relation {
        static Table of(MemoryTable data) {
            return new Table(data, Map.of(), null, Set.of());
        }

        @Override
        public String name() {
            return data.definition().name();
        }

        @Override
        public RelDataType rowType() {
            return data.rowType();
        }

        public List<UniqueKey> keys() {
            return data.definition().keys();
        }

        /** The positions of the named columns; of all columns if none is named. */
        List<Integer> positions(List<Name> names) {
            if (names.isEmpty()) {
                return IntStream.range(0, rowType().getFieldCount()).boxed().toList();
            }
            List<Integer> positions = new ArrayList<>();
            for (Name name : names) {
                int position = name.positionIn(rowType().getFieldNames(), name());
                if (positions.contains(position)) {
                    throw name.error(SqlState.DUPLICATE_COLUMN, "column \"" + name + "\" specified more than once");
                }
                positions.add(position);
            }
            return positions;
        }

        Table with(MemoryTable newData) {
            return newData == data ? this : new Table(newData, defaults, primaryKey, indexes);
        }
    }

    /** @param uses the names of all that it reads, through other views too */
    record View(@Override String name, String sql, @Override RelDataType rowType, Set<String> uses)
            implements Relation {}
}
