package dev.tufa.metadata;

import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** A predicate in the form that estimates need: negations pushed down, and tests of one column merged into one. */
sealed interface Condition {
    /** A column holds one of some values. */
    record In(int column, ValueSet values) implements Condition {}

    /** With no parts, true. */
    record All(List<Condition> parts) implements Condition {}

    /** With no parts, false. */
    record Any(List<Condition> parts) implements Condition {}

    /** Any other expression is true or, when negated, false. */
    record Other(RexNode expression, boolean negated) implements Condition {}

    default List<Condition> conjuncts() {
        return this instanceof All all ? all.parts() : List.of(this);
    }

    default ImmutableBitSet columns() {
        if (this instanceof In in) {
            return ImmutableBitSet.of(in.column());
        }
        if (this instanceof Other other) {
            return RelOptUtil.InputFinder.bits(other.expression());
        }
        ImmutableBitSet.Builder columns = ImmutableBitSet.builder();
        for (Condition part : this instanceof Any any ? any.parts() : conjuncts()) {
            columns.addAll(part.columns());
        }
        return columns.build();
    }
}
