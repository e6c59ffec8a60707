package dev.tufa.rules.rewrite.convert;

import dev.tufa.rules.rewrite.plan.Ordering;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexNode;

/** The fields that an operator needs of its input, since Calcite's aggregates, windows and sorts take no expressions. */
final class Fields {
    private final List<RexNode> values = new ArrayList<>();
    private final Map<RexNode, Integer> positions = new HashMap<>();

    /** The position of a field with the value, added if need be. */
    int of(RexNode value) {
        return positions.computeIfAbsent(value, absent -> {
            values.add(value);
            return values.size() - 1;
        });
    }

    RelCollation collation(List<Ordering> order) {
        Map<Integer, RelFieldCollation> keys = new LinkedHashMap<>();
        for (Ordering key : order) {
            keys.putIfAbsent(of(key.key()), new RelFieldCollation(of(key.key()), key.direction(), key.nulls()));
        }
        return RelCollations.of(List.copyOf(keys.values()));
    }

    List<RexNode> values() {
        return values;
    }

    /** The fields' columns, with unused ones standing for computed fields. */
    List<Column> row(Columns columns) {
        return values.stream()
                .map(value -> value instanceof Column column ? column : columns.computed("$value", value))
                .toList();
    }
}
