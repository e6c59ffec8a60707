package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Column;
import java.util.List;

/** A plan with an order for its columns, as Calcite and users see it. A column may appear twice, or not at all. */
public record Relation(Plan plan, List<Column> row) {
    public Relation with(Plan newPlan) {
        return new Relation(newPlan, row);
    }
}
