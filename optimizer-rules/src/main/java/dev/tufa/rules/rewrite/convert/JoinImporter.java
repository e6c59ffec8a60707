package dev.tufa.rules.rewrite.convert;

import dev.tufa.rules.rewrite.plan.Apply;
import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.InnerJoin;
import dev.tufa.rules.rewrite.plan.Mark;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Relation;
import dev.tufa.rules.rewrite.plan.Renaming;
import dev.tufa.rules.rewrite.plan.Select;
import dev.tufa.rules.rewrite.plan.SidedJoin;
import dev.tufa.rules.rewrite.plan.UnionAll;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.rules.rewrite.unnest.DependentJoins;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Translates joins, whose conditions may hold subqueries. */
final class JoinImporter {
    private final Importer importer;
    private final Context context;

    JoinImporter(Importer importer, Context context) {
        this.importer = importer;
        this.context = context;
    }

    Relation correlate(Correlate correlate) {
        Relation left = importer.relation(correlate.getLeft());
        importer.bind(correlate, left.row());
        Relation right = importer.relation(correlate.getRight());
        return new Relation(
                apply(correlate.getJoinType(), left.plan(), right.plan()),
                correlate.getJoinType().projectsRight() ? Expressions.concat(left.row(), right.row()) : left.row());
    }

    Relation join(Join join) {
        Relation left = importer.relation(join.getLeft());
        Relation right = importer.relation(join.getRight());
        List<Column> row = Expressions.concat(left.row(), right.row());
        importer.bind(join, row);
        JoinRelType type = join.getJoinType();
        Plan plan = switch (type) {
            case INNER -> inner(left.plan(), right.plan(), join.getCondition(), row);
            case LEFT, SEMI, ANTI -> sided(type, left.plan(), right.plan(), join.getCondition(), row);
            case RIGHT -> sided(JoinRelType.LEFT, right.plan(), left.plan(), join.getCondition(), row);
            case FULL -> full(join, left, right);
            default -> throw Importer.unsupported("a join of type " + type);
        };
        return new Relation(plan, type.projectsRight() ? row : left.row());
    }

    private Plan inner(Plan left, Plan right, RexNode condition, List<Column> row) {
        if (ExpressionImporter.hasSubquery(condition)) {
            return importer.filter(InnerJoin.of(List.of(left, right), List.of()), condition, row);
        }
        RexNode translated = new ExpressionImporter(importer, context, row).translate(condition);
        return InnerJoin.of(left, right, simplify(List.of(translated)), context.hazards);
    }

    private Plan sided(JoinRelType type, Plan left, Plan right, RexNode condition, List<Column> row) {
        Plan join = withSubqueriesOnInputs(type, left, right, condition, row);
        return join != null ? join : apply(type, left, importer.filter(right, condition, row));
    }

    /** Joins each subquery to the input that it reads. Returns null if one reads both, or must wait for a match. */
    private @Nullable Plan withSubqueriesOnInputs(
            JoinRelType type, Plan left, Plan right, RexNode condition, List<Column> row) {
        List<RexNode> conditions = new ArrayList<>();
        Plan newLeft = left;
        Plan newRight = right;
        for (RexNode conjunct : Expressions.conjuncts(condition)) {
            ExpressionImporter expressions = new ExpressionImporter(importer, context, row);
            conditions.add(expressions.translate(conjunct));
            ImmutableBitSet read = expressions.subqueriesRead();
            if (!read.isEmpty() && expressions.subqueriesCanFail()) {
                return null;
            } else if (!read.intersects(left.columns())) {
                newRight = expressions.supply(newRight);
            } else if (!read.intersects(right.columns())) {
                newLeft = expressions.supply(newLeft);
            } else {
                return null;
            }
        }
        return new SidedJoin(type, newLeft, newRight, simplify(conditions));
    }

    private List<RexNode> simplify(List<RexNode> conditions) {
        return context.simplifier.conjuncts(conditions, column -> false);
    }

    /** Failing all else, a full join is the left join and the right rows that match nothing. */
    private Plan full(Join join, Relation left, Relation right) {
        List<Column> row = Expressions.concat(left.row(), right.row());
        RexNode condition = join.getCondition();
        Plan direct = withSubqueriesOnInputs(JoinRelType.FULL, left.plan(), right.plan(), condition, row);
        if (direct != null) {
            return direct;
        }
        Plan matched = sided(JoinRelType.LEFT, left.plan(), right.plan(), condition, row);
        Plan unmatched = context.padded(
                sided(JoinRelType.ANTI, right.plan(), left.plan(), condition, row),
                left.plan().columns());
        List<Column> output = List.copyOf(new LinkedHashSet<>(row));
        List<Plan> branches = new ArrayList<>();
        List<List<RexNode>> values = new ArrayList<>();
        for (Plan branch : List.of(matched, unmatched)) {
            Renaming renaming = new Renaming(branch, context.columns, Map.of());
            branches.add(branch.map(renaming));
            values.add(List.copyOf(renaming.columns(output)));
        }
        return new UnionAll(branches, output, values);
    }

    private Plan apply(JoinRelType type, Plan left, Plan right) {
        DependentJoins joins = new DependentJoins(context);
        if (type.projectsRight()) {
            return joins.simplify(new Apply(type, left, right, null));
        }
        Column exists = context.columns.create("exists", context.rex.always.getType());
        Plan marked =
                joins.simplify(new Apply(JoinRelType.LEFT_MARK, left, right, new Mark(exists, context.rex.always)));
        return Select.of(marked, List.of(type == JoinRelType.SEMI ? exists : context.rex.not(exists)));
    }
}
