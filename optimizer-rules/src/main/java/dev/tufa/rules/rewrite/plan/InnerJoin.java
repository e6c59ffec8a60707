package dev.tufa.rules.rewrite.plan;

import static java.util.Objects.requireNonNull;

import dev.tufa.rules.rewrite.scalar.Hazards;
import dev.tufa.rules.rewrite.scalar.Nulls;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** An inner join of any number of inputs. Its conditions cannot fail and are not volatile, so any order will do. */
public final class InnerJoin extends Plan {
    public final List<RexNode> conditions;

    private InnerJoin(List<Plan> inputs, List<RexNode> conditions) {
        super(inputs);
        this.conditions = conditions;
    }

    /** Joins plans, merging those that are inner joins themselves. */
    public static Plan of(List<Plan> inputs, List<RexNode> conditions) {
        List<Plan> flat = new ArrayList<>();
        List<RexNode> all = new ArrayList<>();
        for (Plan input : inputs) {
            if (input instanceof InnerJoin join) {
                flat.addAll(join.inputs());
                all.addAll(join.conditions);
            } else if (!Constants.isUnit(input)) {
                flat.add(input);
            }
        }
        all.addAll(conditions);
        return flat.size() > 1
                ? new InnerJoin(flat, all)
                : Select.of(flat.isEmpty() ? Constants.unit() : flat.get(0), all);
    }

    /** Joins two plans on any conjuncts: those that are not safe go in a filter above. */
    public static Plan of(Plan left, Plan right, List<RexNode> conjuncts, Hazards hazards) {
        Map<Boolean, List<RexNode>> bySafety = conjuncts.stream().collect(Collectors.partitioningBy(hazards::isSafe));
        return Select.of(
                of(List.of(left, right), requireNonNull(bySafety.get(true))), requireNonNull(bySafety.get(false)));
    }

    @Override
    public List<RexNode> expressions() {
        return conditions;
    }

    @Override
    public Plan copy(List<Plan> newInputs, Mapping mapping) {
        return of(newInputs, mapping.expressions(conditions));
    }

    @Override
    ImmutableBitSet deriveColumns() {
        return ofInputs(Plan::columns);
    }

    @Override
    ImmutableBitSet deriveNotNull() {
        return ofInputs(Plan::notNull).union(Nulls.rejectedBy(conditions).intersect(columns()));
    }
}
