package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** The inputs of an inner join, with the means to tell which of them an expression reads. */
public final class JoinInputs {
    public final List<Plan> plans;
    private final int[] owners;

    public JoinInputs(List<Plan> plans) {
        this.plans = plans;
        owners = new int
                [plans.stream().mapToInt(plan -> plan.columns().length()).max().orElse(0)];
        Arrays.fill(owners, -1);
        for (int i = 0; i < plans.size(); i++) {
            int input = i;
            plans.get(i).columns().forEachInt(id -> owners[id] = input);
        }
    }

    /** The number of the input that has a column, or -1. */
    public int owner(Column column) {
        return column.id() < owners.length ? owners[column.id()] : -1;
    }

    /** The numbers of the inputs that an expression reads. */
    public ImmutableBitSet readBy(RexNode expression) {
        ImmutableBitSet.Builder read = ImmutableBitSet.builder();
        Columns.of(expression).forEachInt(id -> {
            if (id < owners.length && owners[id] >= 0) {
                read.set(owners[id]);
            }
        });
        return read.build();
    }
}
