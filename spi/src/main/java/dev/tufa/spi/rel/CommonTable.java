package dev.tufa.spi.rel;

import org.apache.calcite.plan.Convention;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;

/**
 * One use of a named subplan, such as a {@code WITH} query. It is a leaf, so a chain of definitions that each use the
 * last one twice stays linear in size. A definition never refers to a correlation variable or work table outside it.
 */
public final class CommonTable extends AbstractRelNode {
    /** What the query asked for: {@code MATERIALIZED}, {@code NOT MATERIALIZED} or neither. */
    public enum Materialization {
        ALWAYS,
        NEVER,
        BY_COST
    }

    /** The subplan that all uses share. Its id is unique in a statement; names may repeat. */
    public record Definition(int id, String name, RelNode body, Materialization materialization) {
        public Definition withBody(RelNode newBody) {
            return new Definition(id, name, newBody, materialization);
        }
    }

    private final Definition definition;

    public CommonTable(Definition definition) {
        super(definition.body().getCluster(), definition.body().getCluster().traitSetOf(Convention.NONE));
        this.definition = definition;
    }

    public Definition definition() {
        return definition;
    }

    @Override
    protected RelDataType deriveRowType() {
        return definition.body().getRowType();
    }

    @Override
    public double estimateRowCount(RelMetadataQuery mq) {
        return mq.getRowCount(definition.body());
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return writer.item("name", definition.name()).item("id", definition.id());
    }
}
