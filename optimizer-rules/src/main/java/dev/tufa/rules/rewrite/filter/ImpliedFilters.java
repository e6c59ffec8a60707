package dev.tufa.rules.rewrite.filter;

import dev.tufa.rules.rewrite.plan.Context;
import dev.tufa.rules.rewrite.plan.InnerJoin;
import dev.tufa.rules.rewrite.plan.Leaf;
import dev.tufa.rules.rewrite.plan.Pairing;
import dev.tufa.rules.rewrite.plan.Plan;
import dev.tufa.rules.rewrite.plan.Select;
import dev.tufa.rules.rewrite.scalar.Column;
import dev.tufa.rules.rewrite.scalar.Columns;
import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.rules.rewrite.scalar.Rule;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Derives filters that follow from others. They change no result, but let an input drop rows sooner. */
final class ImpliedFilters {
    /** Keeps a large class of equal columns, each with its own test, from costing the square of its size. */
    private static final int MOST_TESTS = 8;

    private final Context context;

    ImpliedFilters(Context context) {
        this.context = context;
    }

    /** The comparisons of a column with constants that hold in all of a plan's rows, or among some conjuncts. */
    List<RexCall> testsOf(Column column, Plan plan, List<RexNode> conjuncts) {
        List<RexCall> tests = new ArrayList<>();
        addTests(column, conjuncts, tests);
        for (Plan node = plan; node != null; node = supplier(node, column)) {
            if (node instanceof Select || node instanceof InnerJoin) {
                addTests(column, node.expressions(), tests);
            }
        }
        return tests;
    }

    private static @Nullable Plan supplier(Plan node, Column column) {
        if (node instanceof InnerJoin) {
            return node.inputs().stream()
                    .filter(input -> input.columns().get(column.id()))
                    .findFirst()
                    .orElse(null);
        }
        boolean opaque = node instanceof Leaf || (node instanceof Pairing join && join.type == JoinRelType.FULL);
        return !opaque && node.input().columns().get(column.id()) ? node.input() : null;
    }

    private void addTests(Column column, List<RexNode> conjuncts, List<RexCall> tests) {
        for (RexNode conjunct : conjuncts) {
            if (column.equals(testedColumn(conjunct))) {
                tests.add((RexCall) conjunct);
            }
        }
    }

    /** The column that a conjunct compares with a constant, if it does. */
    @Nullable
    Column testedColumn(RexNode conjunct) {
        return (Expressions.isComparison(conjunct) || conjunct.getKind() == SqlKind.SEARCH)
                        && Expressions.operand(conjunct, 0) instanceof Column column
                        && Columns.noneIn(Expressions.operand(conjunct, 1))
                        && context.hazards.isSafe(conjunct)
                ? column
                : null;
    }

    /** Tests of columns that equal a target, moved onto it, without those that it is known to pass. */
    List<RexNode> transfer(Collection<RexCall> tests, Column target, List<RexCall> known) {
        List<RexNode> moved = tests.stream()
                .limit(MOST_TESTS)
                .<RexNode>map(test -> test.clone(test.getType(), List.of(target, test.operands.get(1))))
                .filter(test -> !known.contains(test))
                .distinct()
                .toList();
        return !moved.isEmpty() && context.rules.fire(Rule.INFER_TRANSITIVE_FILTERS) ? moved : List.of();
    }

    List<RexNode> fromOrs(List<RexNode> conjuncts, ImmutableBitSet columns) {
        List<RexNode> filters = new ArrayList<>();
        for (RexNode conjunct : conjuncts) {
            RexNode filter = conjunct.getKind() == SqlKind.OR ? fromOr(conjunct, columns) : null;
            if (filter != null) {
                filters.add(filter);
            }
        }
        return filters;
    }

    /** What an OR implies for one input: the OR of what each branch asks of it. Null if some branch asks nothing. */
    @Nullable
    RexNode fromOr(RexNode or, ImmutableBitSet input) {
        RexNode implied = weaken(or, input);
        return implied != null && context.rules.fire(Rule.INFER_FILTERS_FROM_OR) ? implied : null;
    }

    private @Nullable RexNode weaken(RexNode condition, ImmutableBitSet input) {
        if (Columns.allIn(condition, input) && context.hazards.isSafe(condition)) {
            return Columns.noneIn(condition) ? null : condition;
        }
        boolean and = condition.getKind() == SqlKind.AND;
        if (!and && condition.getKind() != SqlKind.OR) {
            return null;
        }
        List<RexNode> terms = new ArrayList<>();
        for (RexNode term : ((RexCall) condition).operands) {
            RexNode weaker = weaken(term, input);
            if (weaker != null) {
                terms.add(weaker);
            } else if (!and) {
                return null;
            }
        }
        return terms.isEmpty() ? null : and ? context.rex.and(terms) : context.rex.or(terms);
    }
}
