package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Column;
import java.util.List;
import org.apache.calcite.rex.RexLiteral;

/** Rows of literals. */
public final class Constants extends Leaf {
    public final List<? extends List<RexLiteral>> tuples;

    public Constants(List<Column> row, List<? extends List<RexLiteral>> tuples) {
        super(row);
        this.tuples = tuples;
    }

    /** One row of no columns. */
    public static Constants unit() {
        return new Constants(List.of(), List.of(List.of()));
    }

    public static boolean isUnit(Plan plan) {
        return plan instanceof Constants constants && constants.tuples.size() == 1 && constants.row.isEmpty();
    }

    public static boolean isEmpty(Plan plan) {
        return plan instanceof Constants constants && constants.tuples.isEmpty();
    }

    @Override
    public Plan copy(List<Plan> newInputs, Mapping mapping) {
        return new Constants(mapping.columns(row), tuples);
    }

    @Override
    boolean isNotNullAt(int position) {
        return tuples.stream().noneMatch(tuple -> tuple.get(position).isNull());
    }
}
