package dev.tufa.rules.join;

import dev.tufa.rules.join.EqualityClasses.Term;
import dev.tufa.rules.join.Predicates.Conjunct;
import dev.tufa.rules.join.search.Edge;
import dev.tufa.rules.join.search.JoinTree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Puts each predicate of a region at the lowest step of a join order that has all it waits for. */
final class Placement {
    /** The predicates still to be placed within a subtree. */
    private record Open(List<Conjunct> conjuncts, List<List<Term>> classes) {
        Open() {
            this(new ArrayList<>(), new ArrayList<>());
        }

        void addClass(List<Term> terms) {
            if (terms.size() > 1) {
                classes.add(terms);
            }
        }
    }

    private final Region region;
    private final Predicates predicates;
    private final RegionModel model;

    Placement(Region region, Predicates predicates, RegionModel model) {
        this.region = region;
        this.predicates = predicates;
        this.model = model;
    }

    /** {@code columns} are those read above the last join. */
    Step place(JoinTree tree, ImmutableBitSet columns) {
        return place(tree, new Open(predicates.conjuncts(), predicates.classes()), columns);
    }

    private Step place(JoinTree tree, Open open, ImmutableBitSet columns) {
        return tree.isLeaf() ? read(tree, open, columns) : join(tree, open, columns);
    }

    private Step read(JoinTree tree, Open open, ImmutableBitSet columns) {
        List<RexNode> filters = new ArrayList<>();
        open.conjuncts.forEach(conjunct -> filters.add(conjunct.expression()));
        for (List<Term> terms : open.classes) {
            for (Term other : terms.subList(1, terms.size())) {
                filters.add(equal(terms.get(0), other));
            }
        }
        return new Step.Read(tree, filters, columns);
    }

    private Step join(JoinTree tree, Open open, ImmutableBitSet columns) {
        ImmutableBitSet leftInputs = tree.left().relations();
        ImmutableBitSet rightInputs = tree.right().relations();
        Open left = new Open();
        Open right = new Open();
        List<RexNode> conditions = new ArrayList<>();
        for (List<Term> terms : open.classes) {
            List<Term> leftTerms = new ArrayList<>();
            List<Term> rightTerms = new ArrayList<>();
            terms.forEach(term -> (leftInputs.get(term.input()) ? leftTerms : rightTerms).add(term));
            left.addClass(leftTerms);
            right.addClass(rightTerms);
            if (!leftTerms.isEmpty() && !rightTerms.isEmpty()) {
                conditions.add(equal(key(leftTerms, columns), key(rightTerms, columns)));
            }
        }
        boolean inner = tree.dependent() < 0;
        List<RexNode> filters = new ArrayList<>();
        for (Conjunct conjunct : open.conjuncts) {
            if (leftInputs.contains(conjunct.needs())) {
                left.conjuncts.add(conjunct);
            } else if (rightInputs.contains(conjunct.needs())) {
                right.conjuncts.add(conjunct);
            } else {
                (inner && fitsCondition(conjunct, tree) ? conditions : filters).add(conjunct.expression());
            }
        }
        RexNode condition = inner
                ? Expressions.and(region.rexBuilder(), conditions)
                : predicates.dependency(tree.dependent()).condition();
        ImmutableBitSet read = columns.union(RelOptUtil.InputFinder.bits(filters, condition));
        JoinRelType type = inner
                ? JoinRelType.INNER
                : region.inputs().get(tree.dependent()).type();
        ImmutableBitSet below = type == JoinRelType.LEFT_MARK ? read.clear(region.markOf(tree.dependent())) : read;
        return new Step.Join(
                tree,
                type,
                place(tree.left(), left, region.columnsOf(leftInputs, below)),
                place(tree.right(), right, region.columnsOf(rightInputs, below)),
                condition,
                filters,
                columns);
    }

    /** A join may compute any part of its condition on rows that it goes on to drop; a filter above it never does. */
    private static boolean fitsCondition(Conjunct conjunct, JoinTree tree) {
        Edge edge = conjunct.edge();
        return !conjunct.canFail()
                || (edge != null
                        && edge.connects(tree.left().relations(), tree.right().relations()));
    }

    /**
     * Picks one of several equal terms: one that is carried anyway, and then that of the largest input, whose scan
     * gains most from a filter of the other side's keys.
     */
    private Term key(List<Term> terms, ImmutableBitSet carried) {
        return terms.size() == 1
                ? terms.get(0)
                : terms.stream()
                        .max(Comparator.<Term, Boolean>comparing(
                                        term -> carried.contains(Expressions.columns(term.expression())))
                                .thenComparingDouble(term -> model.rows(term.input())))
                        .orElseThrow();
    }

    private RexNode equal(Term left, Term right) {
        return Expressions.equal(region.rexBuilder(), left.expression(), right.expression());
    }
}
