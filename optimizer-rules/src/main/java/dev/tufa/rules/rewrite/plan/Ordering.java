package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Column;
import java.util.List;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexNode;

/** One sort key. */
public record Ordering(RexNode key, RelFieldCollation.Direction direction, RelFieldCollation.NullDirection nulls) {
    public static List<Ordering> of(RelCollation collation, List<Column> row) {
        return collation.getFieldCollations().stream()
                .map(field -> new Ordering(row.get(field.getFieldIndex()), field.direction, field.nullDirection))
                .toList();
    }

    public static List<RexNode> keys(List<Ordering> orderings) {
        return orderings.stream().map(Ordering::key).toList();
    }
}
