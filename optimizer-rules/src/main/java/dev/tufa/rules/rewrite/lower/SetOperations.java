package dev.tufa.rules.rewrite.lower;

import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.Extend;
import dev.tufa.rules.rewrite.plan.Group;
import dev.tufa.rules.rewrite.plan.Over;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Relation;
import dev.tufa.rules.rewrite.plan.SidedJoin;
import dev.tufa.rules.rewrite.plan.UnionAll;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Expressions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;

/** Expresses UNION, INTERSECT and EXCEPT with UNION ALL, grouping and joins. */
public final class SetOperations {
    private final Context context;

    public SetOperations(Context context) {
        this.context = context;
    }

    public Relation union(List<Relation> inputs, List<Column> row, boolean all) {
        Plan union = new UnionAll(inputs.stream().map(Relation::plan).toList(), row, values(inputs, row));
        return new Relation(all ? union : new Group(union, row, List.of()), row);
    }

    /** Each input's columns, in the types of a row. */
    public List<List<RexNode>> values(List<Relation> inputs, List<Column> row) {
        return inputs.stream().map(input -> values(input, row)).toList();
    }

    private List<RexNode> values(Relation input, List<Column> row) {
        return IntStream.range(0, row.size())
                .mapToObj(i -> context.rex.as(row.get(i).getType(), input.row().get(i)))
                .toList();
    }

    /**
     * INTERSECT is a semi join and EXCEPT an anti join, with nulls equal. To count duplicates, each side numbers its
     * equal rows and the numbers must match too.
     *
     * @param types columns that have the result's types
     */
    public Relation match(JoinRelType type, List<Relation> inputs, List<Column> types, boolean all) {
        Relation result = typed(inputs.get(0), types);
        if (!all) {
            result = result.with(new Group(result.plan(), result.row(), List.of()));
        }
        for (Relation input : inputs.subList(1, inputs.size())) {
            Relation left = all ? numbered(result) : result;
            Relation right = all ? numbered(typed(input, types)) : typed(input, types);
            List<RexNode> conditions = context.rex.notDistinct(left.row(), right.row());
            result = result.with(new SidedJoin(type, left.plan(), right.plan(), conditions));
        }
        return result;
    }

    private Relation typed(Relation input, List<Column> types) {
        Map<Column, RexNode> casts = new LinkedHashMap<>();
        List<RexNode> values = values(input, types);
        List<Column> row = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            row.add(context.define(types.get(i).label(), values.get(i), casts));
        }
        return new Relation(Extend.of(input.plan(), casts), row);
    }

    private Relation numbered(Relation input) {
        Over over = Over.numbering(input.plan(), input.row(), List.of(), context);
        return new Relation(over, Expressions.concat(input.row(), List.of(over.number())));
    }
}
