package dev.tufa.rules.rewrite.convert;

import dev.tufa.rules.rewrite.plan.Apply;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.InnerJoin;
import dev.tufa.rules.rewrite.plan.Mark;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.SidedJoin;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Expressions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Writes joins. */
final class JoinExporter {
    /** Calcite's cost for a tree's row types grows with the square of its depth. */
    private static final int MOST_LEFT_DEEP = 16;

    private static final int MOST_UNREAD_FIELDS = 64;

    /** A condition, and the first and last input that it reads. */
    private record Placed(RexNode condition, int first, int last) {}

    private final Exporter exporter;
    private final ExpressionExporter expressions;
    private final Context context;

    JoinExporter(Exporter exporter, ExpressionExporter expressions, Context context) {
        this.exporter = exporter;
        this.expressions = expressions;
        this.context = context;
    }

    Exported inner(InnerJoin join, ImmutableBitSet read) {
        List<Exported> inputs = new ArrayList<>();
        Map<Column, Integer> owners = new HashMap<>();
        for (Plan input : join.inputs()) {
            Exported exported = input(input, read);
            exported.row.forEach(column -> owners.put(column, inputs.size()));
            inputs.add(exported);
        }
        List<Placed> conditions = new ArrayList<>();
        for (RexNode condition : join.conditions) {
            int[] used = context.columns.in(Columns.of(condition)).stream()
                    .map(owners::get)
                    .filter(Objects::nonNull)
                    .mapToInt(Integer::intValue)
                    .sorted()
                    .toArray();
            conditions.add(
                    used.length == 0
                            ? new Placed(condition, 0, 0)
                            : new Placed(condition, used[0], used[used.length - 1]));
        }
        return tree(inputs, 0, inputs.size(), conditions);
    }

    private Exported tree(List<Exported> inputs, int from, int to, List<Placed> conditions) {
        if (to - from == 1) {
            return inputs.get(from);
        }
        int middle = to - from <= MOST_LEFT_DEEP ? to - 1 : (from + to) / 2;
        List<Placed> left = new ArrayList<>();
        List<Placed> right = new ArrayList<>();
        List<RexNode> here = new ArrayList<>();
        for (Placed placed : conditions) {
            if (placed.last < middle && middle - from > 1) {
                left.add(placed);
            } else if (placed.first >= middle && to - middle > 1) {
                right.add(placed);
            } else {
                here.add(placed.condition);
            }
        }
        Exported first = tree(inputs, from, middle, left);
        Exported second = tree(inputs, middle, to, right);
        return join(JoinRelType.INNER, first, second, here, null);
    }

    Exported sided(SidedJoin join, ImmutableBitSet read) {
        Exported left = input(join.left(), read);
        Exported right = join.type.projectsRight() ? input(join.right(), read) : exporter.narrow(join.right(), read);
        return join(join.type, left, right, join.conditions, join.mark);
    }

    /** Joins are about to be reordered, so they are narrowed only where a long chain would carry too much. */
    private Exported input(Plan plan, ImmutableBitSet read) {
        if (!(plan instanceof InnerJoin || plan instanceof SidedJoin)) {
            return exporter.narrow(plan, read);
        }
        Exported join = exporter.export(plan, read);
        long unread = join.row.stream().filter(column -> !read.get(column.id())).count();
        return unread > MOST_UNREAD_FIELDS ? exporter.narrow(join, read) : join;
    }

    private Exported join(
            JoinRelType type, Exported left, Exported right, List<RexNode> conditions, @Nullable Mark mark) {
        Map<Column, RexNode> references = left.references(0);
        references.putAll(right.references(left.row.size()));
        List<RexNode> conjuncts = conditions;
        List<Column> row = type.projectsRight() ? Expressions.concat(left.row, right.row) : left.row;
        if (mark != null) {
            // A mark join's condition has three values, but a null among these conjuncts means no match.
            conjuncts = new ArrayList<>();
            for (RexNode condition : conditions) {
                boolean nullable =
                        expressions.export(condition, references).getType().isNullable();
                conjuncts.add(nullable ? context.rex.isTrue(condition) : condition);
            }
            conjuncts.addAll(Expressions.conjuncts(mark.test()));
            row = Expressions.concat(row, List.of(mark.column()));
        }
        RexNode condition = expressions.export(context.rex.and(conjuncts), references);
        return new Exported(LogicalJoin.create(left.rel, right.rel, List.of(), condition, Set.of(), type), row);
    }

    Exported apply(Apply apply, ImmutableBitSet read) {
        Exported left = exporter.narrow(apply.left(), read.union(apply.correlation()));
        CorrelationId id = context.cluster.createCorrel();
        RexBuilder builder = context.cluster.getRexBuilder();
        RexNode variable = builder.makeCorrel(left.rel.getRowType(), id);
        ImmutableBitSet.Builder required = ImmutableBitSet.builder();
        for (Column column : context.columns.in(apply.correlation())) {
            required.set(left.row.indexOf(column));
            expressions.correlate(column, builder.makeFieldAccess(variable, left.row.indexOf(column)));
        }
        Exported right = exporter.narrow(apply.right(), read);
        return new Exported(
                LogicalCorrelate.create(left.rel, right.rel, List.of(), id, required.build(), apply.type),
                Expressions.concat(left.row, right.row));
    }
}
