package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Expressions;
import java.util.HashMap;
import java.util.Map;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Copies plans, giving every column that they define a new identity. */
public final class Renaming implements Mapping {
    private final Columns columns;
    private final ImmutableBitSet free;
    private final Map<Column, Column> renamed;

    /** Prepares to copy a plan with {@code plan.map(renaming)}. The map chooses some of the new columns. */
    public Renaming(Plan plan, Columns columns, Map<Column, Column> chosen) {
        this.renamed = new HashMap<>(chosen);
        this.columns = columns;
        this.free = plan.free();
    }

    @Override
    public Column column(Column column) {
        return free.get(column.id()) ? column : renamed.computeIfAbsent(column, columns::copy);
    }

    @Override
    public RexNode expression(RexNode expression) {
        if (expression instanceof RexCall call) {
            return Expressions.mapOperands(call, this::expression);
        }
        return expression instanceof Column column ? column(column) : expression;
    }
}
