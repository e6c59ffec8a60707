package dev.tufa.rules.rewrite.plan;

import dev.tufa.rules.rewrite.scalar.Expressions;
import dev.tufa.rules.rewrite.scalar.Nulls;
import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** A plan that matches each row of a left input with rows of a right one. */
public abstract class Pairing extends Plan {
    public final JoinRelType type;

    /** Present exactly if the type is {@code LEFT_MARK}. */
    public final @Nullable Mark mark;

    Pairing(JoinRelType type, Plan left, Plan right, @Nullable Mark mark) {
        super(List.of(left, right));
        this.type = type;
        this.mark = mark;
    }

    public final Plan left() {
        return input();
    }

    public final Plan right() {
        return inputs().get(1);
    }

    /** Whether an expression is never null for a pair of input rows. */
    public final boolean isNotNullInPairs(RexNode expression) {
        return Nulls.never(expression, column -> left().isNotNull(column) || right().isNotNull(column));
    }

    final List<RexNode> withTest(List<RexNode> expressions) {
        return mark == null ? expressions : Expressions.concat(expressions, List.of(mark.test()));
    }

    @Override
    final ImmutableBitSet deriveColumns() {
        if (mark != null) {
            return left().columns().set(mark.column().id());
        }
        return type.projectsRight() ? ofInputs(Plan::columns) : left().columns();
    }

    @Override
    final ImmutableBitSet deriveNotNull() {
        if (mark != null && isNotNullInPairs(mark.test())) {
            return left().notNull().set(mark.column().id());
        }
        return switch (type) {
            case INNER -> ofInputs(Plan::notNull);
            case FULL -> ImmutableBitSet.of();
            default -> left().notNull();
        };
    }
}
