package dev.tufa.metadata;

import com.google.common.collect.Lists;
import dev.tufa.spi.Evaluator;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** An input's rows with other columns. */
final class ProjectEstimate extends Estimate {
    private final Estimate input;
    private final List<? extends RexNode> expressions;
    private final Evaluator evaluator;

    ProjectEstimate(Estimate input, List<? extends RexNode> expressions, Evaluator evaluator) {
        this.input = input;
        this.expressions = expressions;
        this.evaluator = evaluator;
    }

    @Override
    protected Sourced deriveSize() {
        return input.size();
    }

    @Override
    protected ColumnEstimate deriveColumn(int column) {
        return ExpressionValues.of(expressions.get(column), input, evaluator);
    }

    @Override
    protected double deriveGroups(ImmutableBitSet group) {
        ImmutableBitSet read =
                RelOptUtil.InputFinder.bits(new ArrayList<>(Lists.transform(group.asList(), expressions::get)), null);
        return Math.min(super.deriveGroups(group), input.groups(read));
    }

    @Override
    protected boolean deriveUnique(ImmutableBitSet group) {
        ImmutableBitSet.Builder copied = ImmutableBitSet.builder();
        for (int column : group) {
            if (expressions.get(column) instanceof RexInputRef ref) {
                copied.set(ref.getIndex());
            }
        }
        return input.isUnique(copied.build());
    }

    @Override
    protected @Nullable Copied copied(int column) {
        RexInputRef ref = ExpressionValues.copied(expressions.get(column));
        return ref == null ? null : new Copied(input, ref.getIndex());
    }

    @Override
    @Nullable
    Selection selection() {
        return input.selection();
    }

    @Override
    protected Subplan deriveSubplan() {
        return input.subplan();
    }

    @Override
    protected long deriveFingerprint() {
        return input.fingerprint();
    }

    @Override
    protected long deriveFingerprint(int column) {
        return Fingerprints.of(expressions.get(column), input::fingerprint);
    }
}
