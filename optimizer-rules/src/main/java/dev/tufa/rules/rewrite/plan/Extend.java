package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Nulls;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** The input with more columns, each computed from the input's. */
public final class Extend extends Plan {
    public final Map<Column, RexNode> definitions;

    private Extend(Plan input, Map<Column, RexNode> definitions) {
        super(List.of(input));
        this.definitions = definitions;
    }

    public static Plan of(Plan input, Map<Column, RexNode> definitions) {
        return definitions.isEmpty() ? input : new Extend(input, definitions);
    }

    @Override
    public List<RexNode> expressions() {
        return List.copyOf(definitions.values());
    }

    @Override
    public Plan copy(List<Plan> newInputs, Mapping mapping) {
        Map<Column, RexNode> mapped = new LinkedHashMap<>();
        definitions.forEach((column, value) -> mapped.put(mapping.column(column), mapping.expression(value)));
        return new Extend(newInputs.get(0), mapped);
    }

    @Override
    ImmutableBitSet deriveColumns() {
        return input().columns().union(Columns.of(definitions.keySet()));
    }

    @Override
    ImmutableBitSet deriveNotNull() {
        ImmutableBitSet.Builder notNull = ImmutableBitSet.builder().addAll(input().notNull());
        definitions.forEach((column, value) -> {
            if (Nulls.never(value, input()::isNotNull)) {
                notNull.set(column.id());
            }
        });
        return notNull.build();
    }
}
