package dev.tufa.metadata;

import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The rows of an input that pass a condition. */
final class FilterEstimate extends SubsetEstimate {
    private final Condition condition;

    FilterEstimate(Estimate input, RexNode predicate, Condition condition, Selectivity selectivity) {
        super(
                input,
                () -> input.size().times(selectivity.of(condition, input)),
                () -> Fingerprints.of(predicate, input::fingerprint));
        this.condition = condition;
    }

    @Override
    protected ColumnEstimate deriveColumn(int column) {
        ValueSet values = allowed(condition, column);
        if (values == ValueSet.ALL) {
            return super.deriveColumn(column);
        }
        ColumnEstimate before = input.column(column);
        ValueSet allowed = before.allowed().and(values);
        double kept = Selectivity.ofValues(column, values, input).value();
        double domain =
                Math.min(before.domain(), input.coverage(column, allowed).distinct());
        double nullShare = values.hasNull() && kept > 0 ? Math.min(1, before.nullShare() / kept) : 0;
        return new ColumnEstimate(
                        before.distinct() * domain / before.domain(), domain, nullShare, allowed, before.source())
                .thinned(input.rows() * kept, rows());
    }

    /** The values of a column that can pass a condition. */
    private static ValueSet allowed(Condition condition, int column) {
        if (condition instanceof Condition.In in) {
            return in.column() == column ? in.values() : ValueSet.ALL;
        }
        if (condition instanceof Condition.Any any) {
            List<ValueSet> sets =
                    any.parts().stream().map(part -> allowed(part, column)).toList();
            return sets.stream().anyMatch(set -> set == ValueSet.ALL) ? ValueSet.ALL : ValueSet.anyOf(sets);
        }
        ValueSet values = ValueSet.ALL;
        if (condition instanceof Condition.All all) {
            for (Condition part : all.parts()) {
                ValueSet set = allowed(part, column);
                values = set == ValueSet.ALL ? values : values.and(set);
            }
        }
        return values;
    }

    @Override
    @Nullable
    Selection selection() {
        Selection below = input.selection();
        return below == null ? null : below.and(condition, input);
    }
}
