package dev.tufa.rules.rewrite.plan;

import com.google.common.collect.Lists;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Nulls;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** An aggregation. Its keys are input columns, and keep their identity in the output. */
public final class Group extends Plan {
    public final List<Column> keys;
    public final List<Measure> measures;

    public Group(Plan input, Collection<Column> keys, List<Measure> measures) {
        super(List.of(input));
        this.keys = List.copyOf(new LinkedHashSet<>(keys));
        this.measures = measures;
    }

    /** Whether there are no keys, and hence exactly one row, even for no input. */
    public boolean isScalar() {
        return keys.isEmpty();
    }

    public ImmutableBitSet keyIds() {
        return Columns.of(keys);
    }

    @Override
    public List<RexNode> expressions() {
        List<RexNode> expressions = new ArrayList<>(keys);
        measures.forEach(measure -> expressions.addAll(measure.expressions()));
        return expressions;
    }

    @Override
    public Plan copy(List<Plan> newInputs, Mapping mapping) {
        return new Group(
                newInputs.get(0),
                mapping.columns(keys),
                measures.stream().map(measure -> measure.map(mapping)).toList());
    }

    @Override
    ImmutableBitSet deriveColumns() {
        return keyIds().union(Columns.of(Lists.transform(measures, Measure::column)));
    }

    @Override
    ImmutableBitSet deriveNotNull() {
        ImmutableBitSet.Builder notNull = ImmutableBitSet.builder().addAll(keyIds().intersect(input().notNull()));
        for (Measure measure : measures) {
            boolean hasValue = !isScalar()
                    && measure.filter().isAlwaysTrue()
                    && (measure.picksValue() || measure.kind() == SqlKind.SUM || measure.kind() == SqlKind.AVG)
                    && Nulls.never(measure.arguments().get(0), input()::isNotNull);
            if (hasValue || measure.startsAtZero()) {
                notNull.set(measure.column().id());
            }
        }
        return notNull.build();
    }
}
