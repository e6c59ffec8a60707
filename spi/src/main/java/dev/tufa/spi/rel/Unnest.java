package dev.tufa.spi.rel;

import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Repeats each input row once per value of some set-returning calls, such as {@code unnest} and {@code
 * generate_series}, with one more column for each call. The calls advance in step and the shorter ones are padded with
 * NULL. With ordinality, a last BIGINT column counts each input row's values from 1.
 *
 * <p>A call's type is that of one of its values. Its arguments hold no subquery and no window function.
 */
public final class Unnest extends SingleRel {
    private static final double ASSUMED_VALUES_PER_ROW = 10;

    private final List<RexCall> calls;
    private final boolean ordinality;

    public Unnest(RelNode input, List<RexCall> calls, boolean ordinality) {
        super(input.getCluster(), input.getCluster().traitSetOf(Convention.NONE), input);
        this.calls = List.copyOf(calls);
        this.ordinality = ordinality;
    }

    public List<RexCall> calls() {
        return calls;
    }

    public boolean ordinality() {
        return ordinality;
    }

    @Override
    protected RelDataType deriveRowType() {
        RelDataTypeFactory types = getCluster().getTypeFactory();
        RelDataTypeFactory.Builder row =
                types.builder().addAll(input.getRowType().getFieldList());
        for (RexCall call : calls) {
            row.add(call.getOperator().getName(), types.createTypeWithNullability(call.getType(), true));
        }
        if (ordinality) {
            row.add("ordinality", SqlTypeName.BIGINT);
        }
        return row.uniquify().build();
    }

    @Override
    public Unnest copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Unnest(sole(inputs), calls, ordinality);
    }

    /** Shows the shuttle the calls' arguments only, as a set-returning call is no scalar expression. */
    @Override
    public RelNode accept(RexShuttle shuttle) {
        List<RexCall> changed = calls.stream()
                .map(call -> {
                    List<RexNode> arguments = shuttle.apply(call.getOperands());
                    return call.clone(call.getType(), arguments);
                })
                .toList();
        return changed.equals(calls) ? this : new Unnest(input, changed, ordinality);
    }

    @Override
    public double estimateRowCount(RelMetadataQuery mq) {
        return mq.getRowCount(input) * ASSUMED_VALUES_PER_ROW;
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("calls", calls).itemIf("ordinality", true, ordinality);
    }
}
